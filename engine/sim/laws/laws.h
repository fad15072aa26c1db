#include "engine/sim/laws/defaults.h"

// The laws. Populations are stepped and searched in this order, which decides bits, so a new law
// goes last.
#include "engine/sim/laws/couzin.h"
#include "engine/sim/laws/formula.h"
#include "engine/sim/laws/linear.h"
#include "engine/sim/laws/neural.h"
#include "engine/sim/laws/reynolds.h"
#include "engine/sim/laws/vicsek.h"

// A driver that can move bodies along walls gives Pedestrian for People.
template <int D, class People>
using Laws = List<Reynolds<D>, Linear<D>, Vicsek<D>, Couzin<D>, People, Neural<D>, FormulaLaw<D>>;
