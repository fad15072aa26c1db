#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "common/error.h"
#include "engine/sim/neighbours/search.h"
#include "engine/sim/safety/brakes.h"
#include "engine/sim/safety/fence.h"
#include "engine/sim/safety/safety.h"

namespace flockd {
namespace {

constexpr size_t kMostNamed = 8;

void refuseAgents(const WorldState& state, std::string_view where, auto offends) {
  std::vector<uint32_t> ids;
  for (const Population& population : state.populations) {
    const Agents& agents = population.grid.agents();
    for (size_t row = 0; row < agents.size(); ++row) {
      stopIfAbandoned();
      if (offends(state.model->space.point(agents.placeOf(row)))) ids.push_back(agents.id[row]);
    }
  }
  if (ids.empty()) return;
  throw InputError("unsafe", fmt::format("{} would be {}", nameAll("agent", ids), where));
}

void refuseClosePairs(Batch& batch, double min_distance) {
  const WorldState& state = batch.state;
  const PerSpecies<float> radius{nullptr, static_cast<float>(1.001 * min_distance)};
  const double least = leastGapOf(state.model->settings);
  std::set<std::tuple<uint32_t, uint32_t, double>> pairs;
  for (const Population& population : state.populations) {
    const Agents& others = population.grid.agents();
    listNeighbours(batch, {population.grid, radius}, [&](size_t i, auto near) {
      for (size_t k = 0; k < near.size() && pairs.size() < kMostNamed; ++k) {
        const uint32_t id = batch.agents.id[batch.first + i], other = others.id[near[k]];
        const double apart =
            length(state.model->space.offset(batch.placeOf(i), others.placeOf(near[k])));
        if (apart < least) pairs.emplace(std::min(id, other), std::max(id, other), apart);
      }
    });
  }
  if (pairs.empty()) return;
  Names named;
  for (const auto& [first, second, apart] : pairs)
    named.push_back(fmt::format("{} and {} ({:.7g} apart)", first, second, apart));
  throw InputError("unsafe",
                   fmt::format("agents would be closer than 'safety.min_distance', which is {}: {}",
                               min_distance, fmt::join(named, ", ")));
}

}  // namespace

std::string nameAll(std::string_view noun, std::vector<uint32_t> numbers) {
  std::ranges::sort(numbers);
  const size_t named = std::min(numbers.size(), kMostNamed);
  return fmt::format(
      "{}{} {}{}", noun, numbers.size() == 1 ? "" : "s",
      fmt::join(std::span(numbers).first(named), ", "),
      numbers.size() > named ? fmt::format(" and {} more", numbers.size() - named) : "");
}

void requireSafe(WorldState& state) {
  if (!state.model->fence) return;
  refuseAgents(state, "outside 'safety.geofence'",
               [&](Vec3 point) { return !state.model->fence->contains(point); });
  refuseAgents(state, "inside a no-fly zone, an obstacle or a wall", [&](Vec3 point) {
    return state.model->terrain && state.model->terrain->contains(point);
  });
  const double min_distance = state.model->settings.safety.min_distance.value_or(0);
  if (min_distance == 0) return;
  state.sort();
  for (uint32_t population = 0; population < state.populations.size(); ++population) {
    Batch batch(state, population);
    forEachBatch(batch, 0, batch.grid.size(),
                 [&](Batch& selected) { refuseClosePairs(selected, min_distance); });
  }
}

}  // namespace flockd
