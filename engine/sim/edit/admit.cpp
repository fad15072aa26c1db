#include "engine/sim/edit/admit.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>

#include "common/error.h"
#include "engine/sim/edit/evictions.h"
#include "engine/sim/neighbours/row_sort.h"
#include "engine/sim/safety/lenient_scope.h"
#include "engine/sim/safety/safety.h"
#include "engine/sim/safety/stopping_paths.h"
#include "engine/sim/sensing/sensing.h"
#include "engine/sim/show/fly_show.h"
#include "engine/sim/state/named_columns.h"
#include "engine/sim/terrain/terrain.h"

namespace flockd {
namespace {

// Keys allow speeds of up to 1e9, and what a world then holds has been rounded.
constexpr float kFastest = 1.001e9F;

void checkAgent(const WorldState& state, const Agent& agent) {
  const auto refuse = [&](const std::string& why) {
    throw InputError("bad_value", "agent " + std::to_string(agent.id) + " " + why);
  };
  if (agent.id >= state.progress.next_id) refuse("has an id that is too large");
  if (agent.species >= state.model->settings.species.size()) refuse("belongs to no species");
  if (!(length(agent.velocity) <= kFastest)) refuse("has a speed that is not a number up to 1e9");
  if (!(agent.energy >= 0 && agent.energy <= 1)) refuse("has an energy that is not from 0 to 1");
  if (!state.model->space.wraps() && std::ranges::max(agent.place) > Space::kFarWall)
    refuse("is outside the world");
}

void checkAgents(const WorldState& state, const Agents& agents) {
  stopIfAbandoned();
  const auto fits = [&](const char* name, const auto& column) {
    if (column.empty() || column.size() == agents.size()) return;
    throw InputError("bad_value",
                     std::string("the agents' column ") + name + " has the wrong length");
  };
  forEachColumn(fits, agents);
  for (int axis = 0; axis < 3 && agents.size() > 0; ++axis) {
    const bool absent = axis >= state.model->space.dimensions();
    if (agents.species.empty() || agents.position[axis].empty() != absent ||
        agents.velocity[axis].empty() != absent) {
      throw InputError("bad_value", "the agents do not have the columns of a " +
                                        std::to_string(state.model->space.dimensions()) +
                                        "-D world");
    }
  }
  const NamedValues named(state.model->settings, state.model->columns.named, state.seed, agents);
  for (size_t row = 0; row < agents.size(); ++row) {
    checkAgent(state, agents.get(row));
    named.check(row);
  }
  std::vector<uint32_t> ids(agents.id.begin(), agents.id.end());
  sorterOfThisThread()(ids.data(), ids.size(), hwy::SortAscending());
  if (const auto twice = std::ranges::adjacent_find(ids); twice != ids.end()) {
    throw InputError("bad_value", "two agents have the id " + std::to_string(*twice));
  }
}

}  // namespace

void admit(WorldState& state, const Agents& agents, Past past) {
  checkAgents(state, agents);
  if (past.size() > state.model->settings.sensing.delay_ticks)
    throw InputError("bad_value",
                     "the agents' stored reports go back further than 'sensing.delay_ticks'");
  for (const auto& table : past) checkAgents(state, *table);
  state.past = withPresentStates(state, std::move(past));
  state.add(agents);
  requireOnPlan(state);
}

void requireFreePlaces(WorldState& state) {
  requireSafe(state);
  LenientScope::refuse(describeUnstoppable(state));

  // One that stands on an outline is nudged off it.
  const std::vector<Eviction> evictions = planEvictions(state);
  for (const auto& [grid, row, place] : evictions) {
    if (length(state.model->space.offset(grid->agents().placeOf(row), place)) <=
        1000 * state.model->terrain->coat())
      continue;
    throw InputError("bad_value", "agent " + std::to_string(grid->agents().id[row]) +
                                      " is inside an obstacle or a wall");
  }
  evict(evictions);
}

}  // namespace flockd
