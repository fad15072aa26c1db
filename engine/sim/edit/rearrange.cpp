#include "engine/sim/edit/rearrange.h"

#include <algorithm>
#include <numeric>

#include "engine/sim/edit/evictions.h"
#include "engine/sim/edit/placement.h"
#include "engine/sim/safety/safety.h"
#include "engine/sim/sensing/sensing.h"

namespace flockd {
namespace {

constexpr uint32_t kGone = UINT32_MAX;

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
  const std::atomic<bool>* abandon = AbandonScope::current();
  for (const Population& population : from.populations) {
    for (size_t row = 0; row < population.crowd.size(); ++row) {
      stopIfAbandoned(abandon);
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

uint64_t plannedAgents(const Scene& scene, const Settings& after,
                       const std::vector<uint32_t>& indices,
                       const std::vector<uint32_t>& recounted) {
  if (recounted.empty()) return scene.count();
  std::vector<uint64_t> counts(after.species.size());
  const std::vector<uint64_t> before = scene.countsOfSpecies();
  for (size_t old = 0; old < indices.size(); ++old) {
    if (indices[old] != kGone) counts[indices[old]] = before[old];
  }
  for (const uint32_t species : recounted) counts[species] = after.species[species].count;
  return std::reduce(counts.begin(), counts.end());
}

void swapCrowds(Scene& a, Scene& b) {
  for (size_t i = 0; i < a.populations.size(); ++i)
    std::swap(a.populations[i].crowd, b.populations[i].crowd);
}

}  // namespace

void rearrange(Scene& scene, Settings settings, const std::vector<uint32_t>& recounted) {
  const std::vector<uint32_t> indices = matchSpecies(scene.settings, settings);
  const uint64_t planned = plannedAgents(scene, settings, indices, recounted);
  Scene next(std::move(settings), scene.simd, planned, &scene);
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

}  // namespace flockd
