// A trade must shorten the longer of the two ways that are left, so trades never go in a circle.
#include "engine/sim/formations/formations.h"
#include "engine/sim/formations/slots.h"
#include "engine/sim/neighbours/nearby_places.h"

namespace flockd {
namespace {

constexpr uint64_t kTicksBetweenTrades = 4;
constexpr double kStuck = 1e-3;  // of max_speed

// In min_distance.
constexpr double kThere = 0.01, kIn = 0.2, kNearlyThere = 1, kTouching = 1.15;

void tradeSlotsOf(WorldState& state, uint32_t kind) {
  const Model& model = *state.model;
  const double distance = *model.settings.safety.min_distance;
  const SpeciesParams& species = model.view.species[kind];
  AgentGrid& grid = state.gridOf(kind);
  const Agents& agents = grid.agents();
  const bool is_loose = state.loose_figures[kind];
  std::array<std::byte, 32 << 10> stack;  // NOLINT(*-member-init): so small fleets allocate nothing
  std::pmr::monotonic_buffer_resource memory(stack.data(), stack.size());
  std::pmr::vector<uint32_t> travellers(&memory), hovering(&memory);
  for (uint32_t row = 0; row < agents.size(); ++row) {
    const Vec3* slot = agents.species[row] == kind ? species.slot(agents.waypoint[row]) : nullptr;
    if (slot == nullptr) continue;
    if (is_loose) slot = &model.formations->looseFigureOf(kind).points[agents.waypoint[row] - 1];
    const double left = length(model.space.wayTo(model.space.point(agents.placeOf(row)), *slot));
    if (left > kThere * distance) travellers.push_back(row);
    const bool is_stuck = length(agents.velocityOf(row)) < kStuck * species.max_speed;
    if (left < kNearlyThere * distance || is_stuck) hovering.push_back(row);
  }
  if (travellers.empty() || hovering.empty()) return;

  NearbyPlaces places(model.space, kTouching * distance, hovering.size(), &memory);
  for (const uint32_t row : hovering) places.add(agents.placeOf(row));
  const auto way = [&](uint32_t row, uint32_t slot_of) {
    return length(
        model.formations->wayToSlot(kind, agents.placeOf(row), agents.waypoint[slot_of], is_loose));
  };
  for (const uint32_t row : travellers) {
    uint32_t partner = row;
    double best_gain = kThere * distance;
    places.forEachNear(agents.placeOf(row), [&](uint32_t index, Vec3 /*offset*/) {
      const uint32_t other = hovering[index];
      if (other == row) return;
      const double gain =
          std::max(way(row, row), way(other, other)) - std::max(way(row, other), way(other, row));
      if (gain <= best_gain) return;
      best_gain = gain;
      partner = other;
    });
    if (partner != row) std::swap(grid.edit().waypoint[row], grid.edit().waypoint[partner]);
  }
}

bool isFilling(WorldState& state, uint32_t kind) {
  const Model& model = *state.model;
  const LooseFigure& loose = model.formations->looseFigureOf(kind);
  const Agents& agents = state.gridOf(kind).agents();
  for (size_t row = 0; row < agents.size() && !loose.points.empty(); ++row) {
    const Vec3* slot = model.view.species[kind].slot(agents.waypoint[row]);
    if (agents.species[row] != kind || slot == nullptr) continue;
    const Vec3 point = model.space.imageNear(model.space.point(agents.placeOf(row)), *slot);
    const Vec3 off = closestOnSegment(*slot, loose.points[agents.waypoint[row] - 1], point) - point;
    if (length(off) > kIn * *model.settings.safety.min_distance &&
        contains(loose.surroundings, point))
      return true;
  }
  return false;
}

}  // namespace

void findLooseFigures(WorldState& state) {
  for (uint32_t kind = 0; state.model->formations && kind < state.model->settings.species.size();
       ++kind)
    state.loose_figures[kind] = state.model->settings.species[kind].slots && isFilling(state, kind);
}

void tradeSlots(WorldState& state) {
  const Settings& settings = state.model->settings;
  if (!state.model->formations || settings.safety.min_distance.value_or(0) == 0 ||
      state.progress.tick % kTicksBetweenTrades != 0)
    return;
  for (uint32_t kind = 0; kind < settings.species.size(); ++kind) {
    if (settings.species[kind].slots) tradeSlotsOf(state, kind);
  }
}

}  // namespace flockd
