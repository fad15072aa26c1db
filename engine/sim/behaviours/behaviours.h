// The behaviours, in the order in which they change the next velocity. That order decides bits.
#include "engine/sim/behaviours/attractors.h"
#include "engine/sim/behaviours/chase.h"
#include "engine/sim/behaviours/direction.h"
#include "engine/sim/behaviours/flee.h"
#include "engine/sim/behaviours/food.h"
#include "engine/sim/behaviours/formation.h"
#include "engine/sim/behaviours/home.h"
#include "engine/sim/behaviours/obstacles.h"
#include "engine/sim/behaviours/party.h"
#include "engine/sim/behaviours/soft_walls.h"

// A driver that knows of goals gives Route and OwnGoal for SeekGoals.
template <int D, class... SeekGoals>
using Behaviours = List<Formation, Chase, Catch, Flee<D>, Attractors<D>, SeekFood, Home, Direction,
                        Party<D>, SeekGoals..., AvoidObstacles, SoftWalls<D>>;
