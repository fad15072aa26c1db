#include "engine/sim/formations/slots.h"

#include <algorithm>

#include "engine/sim/formations/formations.h"
#include "engine/sim/formations/pairing.h"

namespace flockd {
namespace {

void assignSlotsOf(WorldState& state, uint32_t kind) {
  const SpeciesParams& species = state.model->view.species[kind];
  const Formations* safe = state.model->formations.get();
  const auto is_open = [&](uint32_t slot) {
    return species.slot(slot) != nullptr && (safe == nullptr || safe->isOpen(kind, slot));
  };
  AgentGrid& grid = state.gridOf(kind);
  const Agents& agents = grid.agents();
  size_t members = 0, placed = 0;
  for (uint32_t row = 0; row < agents.size(); ++row) {
    if (agents.species[row] != kind) continue;
    ++members;
    if (is_open(agents.waypoint[row])) {
      ++placed;
    } else if (species.slot(agents.waypoint[row]) != nullptr) {
      grid.edit().waypoint[row] = 0;
    }
  }
  if (placed == members || placed == (safe != nullptr ? safe->openSlots(kind) : species.slot_count))
    return;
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
    if (!taken[number] && is_open(number)) vacant.push_back({*species.slot(number), number});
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

size_t agentsToPair(const WorldState& state) {
  const Model& model = *state.model;
  size_t count = 0;
  for (uint32_t kind = 0; kind < model.settings.species.size(); ++kind) {
    if (!model.settings.species[kind].slots) continue;
    const size_t slots =
        model.formations ? model.formations->openSlots(kind) : model.view.species[kind].slot_count;
    const Agents& agents =
        state.populations[model.populations.memberships[kind].population].grid.agents();
    size_t waiting = 0, placed = 0;
    for (size_t row = 0; row < agents.size(); ++row) {
      if (agents.species[row] == kind) ++(agents.waypoint[row] == 0 ? waiting : placed);
    }
    count += std::min(waiting, slots - std::min(placed, slots));
  }
  return count;
}

}  // namespace flockd
