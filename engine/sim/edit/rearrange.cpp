#include "engine/sim/edit/rearrange.h"

#include <algorithm>
#include <numeric>

#include "engine/sim/device/residence.h"
#include "engine/sim/edit/evictions.h"
#include "engine/sim/edit/placement.h"
#include "engine/sim/measure/gauges.h"
#include "engine/sim/safety/lenient_scope.h"
#include "engine/sim/safety/safety.h"
#include "engine/sim/safety/stopping_paths.h"
#include "engine/sim/sensing/sensing.h"
#include "engine/sim/show/fly_show.h"
#include "engine/sim/state/named_columns.h"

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
bool storesAlike(const Model& before, const Model& after) {
  const auto same_species = [&](const Species& a, const Species& b) {
    const auto keeps_values = [&](const std::string& column) { return fillAlike(a, b, column); };
    return a.name == b.name && a.goal == b.goal && a.waypoints == b.waypoints &&
           a.loop_waypoints == b.loop_waypoints && haveSameSlots(a, b) &&
           std::ranges::all_of(after.columns.named, keeps_values);
  };
  const auto same_members = [](const PopulationParams& a, const PopulationParams& b) {
    return std::ranges::equal(a.species, b.species);
  };
  return before.space == after.space && before.columns == after.columns &&
         std::ranges::equal(before.settings.species, after.settings.species, same_species) &&
         std::ranges::equal(before.populations.params, after.populations.params, same_members);
}

// A changed route is walked anew from where it differs.
uint32_t waypointsStillPassed(uint32_t passed, const Species& before, const Species& after) {
  if (before.waypoints != after.waypoints || before.loop_waypoints != after.loop_waypoints ||
      !haveSameSlots(before, after))
    return 0;
  return before.goal == after.goal ? passed : std::min<uint32_t>(passed, after.waypoints.size());
}

// The named columns in which the agents of a species keep their values, as an old and a new index.
// In the others they draw anew.
using ColumnPairs = std::vector<std::pair<size_t, size_t>>;

ColumnPairs columnsKept(const Model& before, const Species& species, const Model& after,
                        uint32_t new_index) {
  const Names &old_names = before.columns.named, &names = after.columns.named;
  ColumnPairs kept;
  for (size_t old = 0; old < old_names.size() && new_index != kGone; ++old) {
    const auto found = std::ranges::find(names, old_names[old]);
    if (found != names.end() && fillAlike(species, after.settings.species[new_index], *found))
      kept.emplace_back(old, found - names.begin());
  }
  return kept;
}

void copyAgents(const WorldState& from, const std::vector<uint32_t>& indices, WorldState& to) {
  Agents copies;
  copies.resize(from.count(), to.model->columns);
  std::vector<ColumnPairs> kept;
  for (const Species& species : from.model->settings.species)
    kept.push_back(columnsKept(*from.model, species, *to.model, indices[kept.size()]));
  size_t count = 0;
  const std::atomic<bool>* abandon = AbandonScope::current();
  for (const Population& population : from.populations) {
    for (size_t row = 0; row < population.grid.size(); ++row) {
      stopIfAbandoned(abandon);
      Agent agent = population.grid.agents().get(row);
      const Species& species = from.model->settings.species[agent.species];
      for (const auto& [old, column] : kept[agent.species])
        copies.named[column].values[count] = population.grid.agents().named[old].values[row];
      agent.species = indices[agent.species];
      if (agent.species == kGone) continue;
      agent.waypoint =
          waypointsStillPassed(agent.waypoint, species, to.model->settings.species[agent.species]);
      if (from.model->space != to.model->space)
        agent.place = to.model->space.place(from.model->space.point(agent.place));
      copies.set(count++, agent);
    }
  }
  copies.resize(count, to.model->columns);
  to.add(copies);
}

void keepOldest(WorldState& state, uint32_t species, uint64_t count) {
  const Agents& agents = state.gridOf(species).agents();
  std::vector<uint32_t> ids;
  for (size_t row = 0; row < agents.size(); ++row) {
    if (agents.species[row] == species) ids.push_back(agents.id[row]);
  }
  if (ids.size() <= count) return;
  std::ranges::nth_element(ids, ids.begin() + static_cast<ptrdiff_t>(count));
  state.eraseIf([&](const Agents& table, size_t row) {
    return table.species[row] == species && table.id[row] >= ids[count];
  });
}

// Each species is added before the next is placed, so that their bodies keep apart.
void recount(WorldState& state, const std::vector<uint32_t>& recounted) {
  const std::vector<uint64_t> counts = state.countsOfSpecies();
  for (const uint32_t species : recounted) {
    const uint64_t wanted = state.model->settings.species[species].count;
    if (wanted < counts[species]) keepOldest(state, species, wanted);
    if (wanted <= counts[species]) continue;
    state.add(placeAgents(state, {.species = species, .count = wanted - counts[species]}));
    state.progress.next_id += wanted - counts[species];
  }
}

uint64_t plannedAgents(const WorldState& state, const Settings& after,
                       const std::vector<uint32_t>& indices,
                       const std::vector<uint32_t>& recounted) {
  if (recounted.empty()) return state.count();
  std::vector<uint64_t> counts(after.species.size());
  const std::vector<uint64_t> before = state.countsOfSpecies();
  for (size_t old = 0; old < indices.size(); ++old) {
    if (indices[old] != kGone) counts[indices[old]] = before[old];
  }
  for (const uint32_t species : recounted) counts[species] = after.species[species].count;
  return std::reduce(counts.begin(), counts.end());
}

bool haveSameLimits(const Model& a, const Model& b) {
  const Settings &one = a.settings, &other = b.settings;
  return a.terrain == b.terrain && a.space == b.space && one.safety == other.safety &&
         one.sensing.max_acceleration == other.sensing.max_acceleration && one.dt == other.dt &&
         one.zones == other.zones &&
         std::ranges::equal(one.species, other.species, {}, &Species::max_speed,
                            &Species::max_speed);
}

void requireFlyable(const WorldState& next, const Model& before) {
  requireOnPlan(next);
  if (!haveSameLimits(before, *next.model)) LenientScope::refuse(describeUnstoppable(next));
}

void swapGrids(WorldState& a, WorldState& b) {
  for (size_t i = 0; i < a.populations.size(); ++i)
    std::swap(a.populations[i].grid, b.populations[i].grid);
  a.device.swap(b.device);
  std::swap(a.has_sent_agents, b.has_sent_agents);
}

}  // namespace

void rearrange(WorldState& state, Settings settings, const std::vector<uint32_t>& recounted) {
  tallyTurns(state);
  const std::vector<uint32_t> indices = matchSpecies(state.model->settings, settings);
  const uint64_t planned = plannedAgents(state, settings, indices, recounted);
  const Footprint footprint(settings);
  requireMemory(state.bytesFor(footprint, planned), planned, state.bytes());
  WorldState next(std::make_shared<Model>(std::move(settings), footprint, state.model->hardware(),
                                          state.model.get()),
                  state.seed);
  requireRoomOnDevice(*next.model, planned);
  next.progress.tick = state.progress.tick;
  next.progress.next_id = state.progress.next_id;
  next.progress.tallies = talliesUnder(next.model->settings, state);
  next.progress.routes = state.progress.routes;
  for (size_t old = 0; old < indices.size(); ++old) {
    if (indices[old] == kGone) continue;
    next.progress.caught[indices[old]] = state.progress.caught[old];
    next.progress.arrived[indices[old]] = state.progress.arrived[old];
    next.progress.interventions[indices[old]] = state.progress.interventions[old];
  }

  next.past = translatedPast(state, indices, next);

  const bool keeps_tables = recounted.empty() && storesAlike(*state.model, *next.model);
  if (!keeps_tables || next.model->terrain != state.model->terrain) fetchAll(state);
  if (keeps_tables) {
    swapGrids(state, next);
    try {
      if (next.model->terrain != state.model->terrain ||
          next.model->settings.safety != state.model->settings.safety)
        requireSafe(next);
      requireFlyable(next, *state.model);
      if (next.model->terrain != state.model->terrain) evict(planEvictions(next));
    } catch (...) {
      swapGrids(state, next);
      throw;
    }
  } else {
    copyAgents(state, indices, next);
    if (!next.model->fence) evict(planEvictions(next));
    recount(next, recounted);
    requireSafe(next);
    requireFlyable(next, *state.model);
  }
  state = std::move(next);
}

}  // namespace flockd
