#include <fmt/format.h>

#include <set>

#include "common/error.h"
#include "engine/sim/neighbours/search.h"
#include "engine/sim/safety/fence.h"
#include "engine/sim/safety/safety.h"

namespace flockd {
namespace {

constexpr size_t kMostNamed = 8;

void refuseAgents(const Scene& scene, std::string_view where, auto offends) {
  std::vector<uint32_t> ids;
  for (const Population& population : scene.populations) {
    const Agents& agents = population.crowd.agents();
    for (size_t row = 0; row < agents.size(); ++row) {
      stopIfAbandoned();
      if (offends(scene.space.point(agents.placeOf(row)))) ids.push_back(agents.id[row]);
    }
  }
  if (ids.empty()) return;
  std::ranges::sort(ids);
  const size_t named = std::min(ids.size(), kMostNamed);
  throw InputError(
      "unsafe",
      fmt::format("{} {}{} would be {}", ids.size() == 1 ? "agent" : "agents",
                  fmt::join(std::span(ids).first(named), ", "),
                  ids.size() > named ? fmt::format(" and {} more", ids.size() - named) : "",
                  where));
}

void refuseClosePairs(Batch& batch, double min_distance) {
  const Scene& scene = batch.scene;
  const Trait<float> radius{{}, static_cast<float>(1.001 * min_distance)};
  // Positions that were given exactly min_distance apart have been rounded.
  const double least = std::max(min_distance - length(scene.space.quantum()), min_distance / 2);
  std::set<std::tuple<uint32_t, uint32_t, double>> pairs;
  for (const Population& population : scene.populations) {
    const Agents& others = population.crowd.agents();
    listNeighbours(batch, {population.crowd, radius}, [&](size_t i, auto near) {
      for (size_t k = 0; k < near.size() && pairs.size() < kMostNamed; ++k) {
        const uint32_t id = batch.agents.id[batch.first + i], other = others.id[near[k]];
        const double apart = length(scene.space.offset(batch.placeOf(i), others.placeOf(near[k])));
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

void requireSafe(Scene& scene) {
  if (!scene.fence) return;
  refuseAgents(scene, "outside 'safety.geofence'",
               [&](Vec3 point) { return !scene.fence->contains(point); });
  refuseAgents(scene, "inside a no-fly zone, an obstacle or a wall",
               [&](Vec3 point) { return scene.terrain && scene.terrain->contains(point); });
  const double min_distance = scene.settings.safety.min_distance.value_or(0);
  if (min_distance == 0) return;
  scene.sort();
  forEachBatch(scene, [&](Batch& batch) { refuseClosePairs(batch, min_distance); });
}

}  // namespace flockd
