#include "engine/sim/orders.h"

#include "common/error.h"
#include "engine/sim/batch.h"

namespace flockd {

Roster::Roster(std::span<const uint32_t> ids) {
  entries_.resize(ids.size());
  for (uint32_t index = 0; index < ids.size(); ++index) entries_[index] = {ids[index], index};
  if (std::ranges::adjacent_find(ids, std::greater_equal()) == ids.end()) return;
  std::ranges::sort(entries_);
  const auto twice = std::ranges::adjacent_find(entries_, {}, [](auto of) { return of.first; });
  if (twice != entries_.end())
    throw InputError("bad_value", "'ids' has " + std::to_string(twice->first) + " twice");
}

std::optional<uint32_t> Roster::indexOf(uint32_t id) const {
  if (entries_.empty() || id < entries_.front().first || id > entries_.back().first)
    return std::nullopt;
  // Chosen ids are mostly consecutive.
  const size_t guess = id - entries_.front().first;
  if (guess < size() && entries_[guess].first == id) return entries_[guess].second;
  const auto found = std::ranges::lower_bound(entries_, std::pair(id, 0U));
  return found->first == id ? std::optional(found->second) : std::nullopt;
}

void obey(Batch& batch, const Orders& orders) {
  const size_t dimensions = batch.scene.space.dimensions();
  const auto dt = static_cast<float>(batch.scene.settings.dt);
  const bool adds = orders.kind == Orders::Kind::kAddedAcceleration;
  for (size_t i = 0; i < batch.size; ++i) {
    const std::optional<uint32_t> index = orders.roster.indexOf(batch.agents.id[batch.first + i]);
    if (!index) continue;
    const float* value = &orders.values[*index * dimensions];
    for (size_t axis = 0; axis < dimensions; ++axis) {
      float& next = batch.next[axis][i];
      const float base = adds ? next : batch.agents.velocity[axis][batch.first + i];
      next = orders.kind == Orders::Kind::kVelocity ? value[axis] : base + value[axis] * dt;
    }
  }
}

}  // namespace flockd
