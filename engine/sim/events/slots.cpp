// Agents and slots are paired so that no exchange between two lowers the sum of the squared
// distances. Straight paths to such slots seldom meet (Turpin, Michael and Kumar 2014).
#include "engine/sim/events/slots.h"

#include <algorithm>
#include <utility>

#include "engine/sim/execution/abandon.h"
#include "engine/sim/terrain/geometry.h"

namespace flockd {
namespace {

constexpr size_t kLargestExchange = 512;  // larger groups are halved first
constexpr int kMostSweeps = 30;

struct Spot {
  Vec3 point;
  uint32_t key;  // the agent's id, or the slot's number
  uint32_t row = 0;
};

void exchangeSlots(std::span<const Spot> agents, std::span<Spot> slots) {
  bool improved = true;
  for (int sweep = 0; sweep < kMostSweeps && std::exchange(improved, false); ++sweep) {
    for (size_t i = 0; i < agents.size(); ++i) {
      for (size_t j = 0; j < i; ++j) {
        if (dot(agents[i].point - agents[j].point, slots[i].point - slots[j].point) >= 0) continue;
        std::swap(slots[i], slots[j]);
        improved = true;
      }
    }
  }
}

int widestAxis(std::span<const Spot> spots) {
  Box bounds{spots.front().point, spots.front().point};
  for (const Spot& spot : spots)
    bounds = {boxAround(bounds.min, spot.point).min, boxAround(bounds.max, spot.point).max};
  const Vec3 size = bounds.max - bounds.min;
  return size.z > std::max(size.x, size.y) ? 2 : size.y > size.x ? 1 : 0;
}

// Afterwards each agent has the index of its slot.
void pairUp(std::span<Spot> all_agents, std::span<Spot> all_slots) {
  std::vector<std::pair<size_t, size_t>> groups{{0, all_agents.size()}};
  while (!groups.empty()) {
    const auto [first, count] = groups.back();
    groups.pop_back();
    stopIfAbandoned();
    const auto agents = all_agents.subspan(first, count), slots = all_slots.subspan(first, count);
    const int axis = widestAxis(slots);
    const auto along = [axis](const Spot& spot) { return std::pair(spot.point[axis], spot.key); };
    for (const std::span<Spot> spots : {agents, slots}) std::ranges::sort(spots, {}, along);
    if (count <= kLargestExchange) {
      exchangeSlots(agents, slots);
    } else {
      groups.insert(groups.end(), {{first, count / 2}, {first + count / 2, count - count / 2}});
    }
  }
}

void assignSlotsOf(WorldState& state, uint32_t kind) {
  const SpeciesParams& species = state.model->view.species[kind];
  AgentGrid& grid = state.gridOf(kind);
  const Agents& agents = grid.agents();
  size_t members = 0, placed = 0;
  for (uint32_t row = 0; row < agents.size(); ++row) {
    members += agents.species[row] == kind ? 1 : 0;
    placed += agents.species[row] == kind && species.slot(agents.waypoint[row]) != nullptr ? 1 : 0;
  }
  if (placed == members || placed == species.slot_count) return;
  std::vector<bool> taken(species.slot_count + 1);
  std::vector<Spot> waiting, vacant;
  for (uint32_t row = 0; row < agents.size(); ++row) {
    if (agents.species[row] != kind) continue;
    if (species.slot(agents.waypoint[row]) != nullptr) {
      taken[agents.waypoint[row]] = true;
    } else {
      waiting.push_back({state.model->space.point(agents.placeOf(row)), agents.id[row], row});
    }
  }
  for (uint32_t number = 1; number < taken.size() && !waiting.empty(); ++number) {
    if (!taken[number]) vacant.push_back({*species.slot(number), number});
  }
  if (vacant.empty()) return;

  const size_t count = std::min(waiting.size(), vacant.size());
  std::ranges::sort(waiting, {}, &Spot::key);
  // Too few agents still draw the whole figure.
  for (size_t i = 0; i < count; ++i) vacant[i] = vacant[i * vacant.size() / count];
  pairUp(std::span(waiting).first(count), std::span(vacant).first(count));
  for (size_t i = 0; i < count; ++i) grid.edit().waypoint[waiting[i].row] = vacant[i].key;
}

}  // namespace

void assignSlots(WorldState& state) {
  for (uint32_t kind = 0; kind < state.model->settings.species.size(); ++kind) {
    if (state.model->settings.species[kind].slots) assignSlotsOf(state, kind);
  }
}

size_t agentsWithoutSlots(const WorldState& state) {
  size_t count = 0;
  for (const auto& [params, grid] : state.populations) {
    const auto has_slots = [&](uint32_t species) {
      return state.model->view.species[species].slot_count > 0;
    };
    if (std::ranges::none_of(params.species, has_slots)) continue;
    const Agents& agents = grid.agents();
    for (size_t row = 0; row < agents.size(); ++row)
      count += agents.waypoint[row] == 0 && has_slots(agents.species[row]) ? 1 : 0;
  }
  return count;
}

}  // namespace flockd
