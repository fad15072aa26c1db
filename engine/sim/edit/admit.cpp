#include "engine/sim/edit/admit.h"

#include <algorithm>

#include "common/error.h"
#include "engine/sim/edit/evictions.h"
#include "engine/sim/safety/safety.h"
#include "engine/sim/terrain/terrain.h"

namespace flockd {
namespace {

// Keys allow speeds of up to 1e9, and what a world then holds has been rounded.
constexpr float kFastest = 1.001e9F;

void checkAgent(const Scene& scene, const Agent& agent) {
  const auto refuse = [&](const std::string& why) {
    throw InputError("bad_value", "agent " + std::to_string(agent.id) + " " + why);
  };
  if (agent.id >= scene.progress.next_id) refuse("has an id that is too large");
  if (agent.species >= scene.settings.species.size()) refuse("belongs to no species");
  if (!(length(agent.velocity) <= kFastest)) refuse("has a speed that is not a number up to 1e9");
  if (!(agent.energy >= 0 && agent.energy <= 1)) refuse("has an energy that is not from 0 to 1");
  if (!scene.space.wraps() && std::ranges::max(agent.place) > Space::kFarWall)
    refuse("is outside the world");
}

void checkAgents(const Scene& scene, const Agents& agents) {
  stopIfAbandoned();
  const auto fits = [&](const char* name, const auto& column) {
    if (column.empty() || column.size() == agents.size()) return;
    throw InputError("bad_value",
                     std::string("the agents' column ") + name + " has the wrong length");
  };
  forEachColumn(fits, agents);
  for (int axis = 0; axis < 3 && agents.size() > 0; ++axis) {
    const bool absent = axis >= scene.space.dimensions();
    if (agents.species.empty() || agents.position[axis].empty() != absent ||
        agents.velocity[axis].empty() != absent) {
      throw InputError("bad_value", "the agents do not have the columns of a " +
                                        std::to_string(scene.space.dimensions()) + "-D world");
    }
  }
  for (size_t row = 0; row < agents.size(); ++row) checkAgent(scene, agents.get(row));
  std::vector<uint32_t> ids(agents.id.begin(), agents.id.end());
  std::ranges::sort(ids);
  if (const auto twice = std::ranges::adjacent_find(ids); twice != ids.end()) {
    throw InputError("bad_value", "two agents have the id " + std::to_string(*twice));
  }
}

}  // namespace

void admit(Scene& scene, const Agents& agents, Past past) {
  checkAgents(scene, agents);
  if (past.size() > scene.settings.sensing.delay_ticks)
    throw InputError("bad_value", "the agents' past is longer than 'sensing.delay_ticks'");
  for (const auto& table : past) checkAgents(scene, *table);
  scene.past = std::move(past);
  scene.add(agents);
}

void requireFreePlaces(Scene& scene) {
  requireSafe(scene);

  // One that stands on an outline is nudged off it.
  const std::vector<Eviction> evictions = planEvictions(scene);
  for (const auto& [crowd, row, place] : evictions) {
    if (length(scene.space.offset(crowd->agents().placeOf(row), place)) <=
        1000 * scene.terrain->coat())
      continue;
    throw InputError("bad_value", "agent " + std::to_string(crowd->agents().id[row]) +
                                      " is inside an obstacle or a wall");
  }
  evict(evictions);
}

}  // namespace flockd
