#include "engine/sim/rearrange.h"

#include <algorithm>

#include "common/error.h"
#include "engine/sim/placement.h"
#include "engine/sim/safety/safety.h"
#include "engine/sim/sensing.h"
#include "engine/sim/terrain/routes.h"

namespace flockd {
namespace {

constexpr uint32_t kGone = UINT32_MAX;
constexpr float kFastest = 1e9F;

// For each old species, its new index.
std::vector<uint32_t> matchSpecies(const Settings& before, const Settings& after) {
  std::vector<uint32_t> indices;
  for (const Species& species : before.species) {
    const auto found = std::ranges::find(after.species, species.name, &Species::name);
    indices.push_back(found == after.species.end() ? kGone : found - after.species.begin());
  }
  return indices;
}

bool haveSameSlots(const Species& a, const Species& b) {
  return a.slots && b.slots ? *a.slots == *b.slots : a.slots == b.slots;
}

// Then the tables can be handed over as they are.
bool storesAlike(const Scene& before, const Scene& after) {
  const auto same_species = [](const Species& a, const Species& b) {
    return a.name == b.name && a.goal == b.goal && a.waypoints == b.waypoints &&
           a.loop_waypoints == b.loop_waypoints && haveSameSlots(a, b);
  };
  const auto members = [](const Population& population) -> auto& {
    return population.profile.species;
  };
  return before.space == after.space && before.columns == after.columns &&
         std::ranges::equal(before.settings.species, after.settings.species, same_species) &&
         std::ranges::equal(before.populations, after.populations, {}, members, members);
}

// A changed route is walked anew from where it differs.
uint32_t waypointsStillPassed(uint32_t passed, const Species& before, const Species& after) {
  if (before.waypoints != after.waypoints || before.loop_waypoints != after.loop_waypoints ||
      !haveSameSlots(before, after))
    return 0;
  return before.goal == after.goal ? passed : std::min<uint32_t>(passed, after.waypoints.size());
}

void copyAgents(const Scene& from, const std::vector<uint32_t>& indices, Scene& to) {
  Agents copies;
  copies.resize(from.count(), to.columns);
  size_t count = 0;
  for (const Population& population : from.populations) {
    for (size_t row = 0; row < population.crowd.size(); ++row) {
      Agent agent = population.crowd.agents().get(row);
      const Species& species = from.settings.species[agent.species];
      agent.species = indices[agent.species];
      if (agent.species == kGone) continue;
      agent.waypoint =
          waypointsStillPassed(agent.waypoint, species, to.settings.species[agent.species]);
      if (from.space != to.space) agent.place = to.space.place(from.space.point(agent.place));
      copies.set(count++, agent);
    }
  }
  copies.resize(count, to.columns);
  to.add(copies);
}

struct Eviction {
  Crowd* crowd;
  uint32_t row;
  Place place;
};

std::vector<Eviction> planEvictions(Scene& scene) {
  std::vector<Eviction> evictions;
  for (Population& population : scene.populations) {
    const Agents& agents = population.crowd.agents();
    for (uint32_t row = 0; row < agents.size() && scene.terrain; ++row) {
      const Place place = agents.placeOf(row);
      if (!scene.terrain->mayBeNear(place, 0) || !scene.terrain->contains(scene.space.point(place)))
        continue;
      const std::optional<Place> free = scene.terrain->freePlaceNear(scene.space.point(place));
      if (!free)
        throw InputError("no_room", "the obstacles leave no free room for agent " +
                                        std::to_string(agents.id[row]));
      evictions.push_back({&population.crowd, row, *free});
    }
  }
  return evictions;
}

void evict(const std::vector<Eviction>& evictions) {
  for (const auto& [crowd, row, place] : evictions) {
    Agent agent = crowd->agents().get(row);
    agent.place = place;
    crowd->edit().set(row, agent);
  }
}

void keepOldest(Scene& scene, uint32_t species, uint64_t count) {
  const Agents& agents = scene.populations[scene.memberships[species].population].crowd.agents();
  std::vector<uint32_t> ids;
  for (size_t row = 0; row < agents.size(); ++row) {
    if (agents.species[row] == species) ids.push_back(agents.id[row]);
  }
  if (ids.size() <= count) return;
  std::ranges::nth_element(ids, ids.begin() + static_cast<ptrdiff_t>(count));
  scene.eraseIf([&](const Agents& table, size_t row) {
    return table.species[row] == species && table.id[row] >= ids[count];
  });
}

// Each species is added before the next is placed, so that their bodies keep apart.
void recount(Scene& scene, const std::vector<uint32_t>& recounted) {
  const std::vector<uint64_t> counts = scene.countsOfSpecies();
  for (const uint32_t species : recounted) {
    const uint64_t wanted = scene.settings.species[species].count;
    if (wanted < counts[species]) keepOldest(scene, species, wanted);
    if (wanted <= counts[species]) continue;
    scene.add(placeAgents(scene, {.species = species, .count = wanted - counts[species]}));
    scene.progress.next_id += wanted - counts[species];
  }
}

void swapCrowds(Scene& a, Scene& b) {
  for (size_t i = 0; i < a.populations.size(); ++i)
    std::swap(a.populations[i].crowd, b.populations[i].crowd);
}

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

void rearrange(Scene& scene, Settings settings, const std::vector<uint32_t>& recounted) {
  Scene next(std::move(settings), scene.simd, &scene);
  const std::vector<uint32_t> indices = matchSpecies(scene.settings, next.settings);
  next.progress.tick = scene.progress.tick;
  next.progress.next_id = scene.progress.next_id;
  for (size_t old = 0; old < indices.size(); ++old) {
    if (indices[old] == kGone) continue;
    next.progress.caught[indices[old]] = scene.progress.caught[old];
    next.progress.arrived[indices[old]] = scene.progress.arrived[old];
    next.progress.interventions[indices[old]] = scene.progress.interventions[old];
  }

  next.past = translatedPast(scene, indices, next);

  if (recounted.empty() && storesAlike(scene, next)) {
    swapCrowds(scene, next);
    try {
      if (next.terrain != scene.terrain || next.settings.safety != scene.settings.safety)
        requireSafe(next);
      if (next.terrain != scene.terrain) evict(planEvictions(next));
    } catch (...) {
      swapCrowds(scene, next);
      throw;
    }
  } else {
    copyAgents(scene, indices, next);
    if (!next.fence) evict(planEvictions(next));
    recount(next, recounted);
    requireSafe(next);
  }
  scene = std::move(next);
}

void admit(Scene& scene, const Agents& agents, std::vector<Agents> past) {
  checkAgents(scene, agents);
  if (past.size() > scene.settings.sensing.delay_ticks)
    throw InputError("bad_value", "the agents' past is longer than 'sensing.delay_ticks'");
  for (const Agents& table : past) checkAgents(scene, table);
  scene.past = std::move(past);
  scene.add(agents);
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
