#include "engine/sim/formations/pairing.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "common/geometry.h"
#include "engine/sim/execution/abandon.h"

namespace flockd {
namespace {

constexpr size_t kLargestExchange = 512;  // larger groups are halved first
constexpr int kMostSweeps = 30;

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

// With whom an exchange gains the most; the agent itself if none gains more than rounding.
size_t bestPartnerOf(size_t i, std::span<const Spot> agents, std::span<const Spot> slots) {
  const Vec3 from = agents[i].point, to = slots[i].point;
  size_t partner = i;
  double least = -1e-13 * (dot(from, from) + dot(to, to));
  for (size_t j = 0; j < agents.size(); ++j) {
    const double change = dot(from - agents[j].point, to - slots[j].point);
    if (change >= least) [[likely]]
      continue;
    least = change;
    partner = j;
  }
  return partner;
}

}  // namespace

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

void finishPairing(std::span<const Spot> agents, std::span<Spot> slots) {
  std::vector<bool> has_changed(agents.size(), true);
  for (bool again = true; std::exchange(again, false);) {
    for (size_t i = 0; i < agents.size(); ++i) {
      if (!has_changed[i]) continue;
      stopIfAbandoned();
      const size_t partner = bestPartnerOf(i, agents, slots);
      has_changed[i] = has_changed[partner] = partner != i;
      again |= partner != i;
      std::swap(slots[i], slots[partner]);
    }
  }
}

}  // namespace flockd
