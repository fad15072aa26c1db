#include "engine/sim/orders.h"

#include "common/error.h"
#include "engine/sim/batch.h"

namespace flockd {

Roster::Roster(std::span<const uint32_t> ids) {
  entries_.reserve(ids.size());
  for (const uint32_t id : ids) entries_.emplace_back(id, entries_.size());
  if (!std::ranges::is_sorted(entries_)) std::ranges::sort(entries_);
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
  for (size_t i = 0; i < batch.size; ++i) {
    const std::optional<uint32_t> index = orders.roster.indexOf(batch.agents.id[batch.first + i]);
    for (size_t axis = 0; index && axis < dimensions; ++axis) {
      const float value = orders.values[*index * dimensions + axis];
      float& next = batch.next[axis][i];
      if (orders.kind == Orders::Kind::kAcceleration)
        next = batch.agents.velocity[axis][batch.first + i];
      next = orders.kind == Orders::Kind::kVelocity ? value : next + value * dt;
    }
  }
}

}  // namespace flockd
