#include "engine/sim/actions/actions.h"

#include <cstring>

#include "common/error.h"
#include "engine/sim/lanes/batch.h"

namespace flockd {

AgentSelection::AgentSelection(std::span<const uint32_t> ids)
    : size_(ids.size()), first_id_(ids.empty() ? 0 : ids.front()) {
  const auto skips = [](uint32_t id, uint32_t next) { return next != id + 1; };
  if (std::ranges::adjacent_find(ids, skips) == ids.end()) return;
  chains_.assign(2 * size_, kAbsent);
  links_.reserve(size_);
  for (const uint32_t id : ids) {
    if (indexOf(id) != kAbsent)
      throw InputError("bad_value", "'ids' has " + std::to_string(id) + " twice");
    uint32_t& chain = chains_[chainOf(id)];
    links_.push_back({id, chain});
    chain = links_.size() - 1;
  }
}

bool overrulesLaw(const Batch& batch) {
  if (batch.back == nullptr) return false;  // `inspect` shows what the law wants
  if (batch.params[&SpeciesNumbers::max_speed].largest == 0) return true;
  if (batch.actions == nullptr || batch.actions->kind == Actions::Kind::kAddedAcceleration)
    return false;
  return std::ranges::all_of(
      std::span(&batch.agents.id[batch.first], batch.size),
      [&](uint32_t id) { return batch.actions->selection.indexOf(id) != AgentSelection::kAbsent; });
}

void keepVelocities(Batch& batch) {
  constexpr size_t kPiece = kWidestVectorBytes / sizeof(float);  // which columns have to spare
  for (int axis = 0; axis < batch.world.space.dimensions(); ++axis) {
    for (size_t at = 0; at < batch.size; at += kPiece)
      std::memcpy(&batch.next[axis][at], &batch.agents.velocity[axis][batch.first + at],
                  kWidestVectorBytes);
  }
}

void applyActions(Batch& batch) {
  if (batch.actions == nullptr) return;
  const Actions& actions = *batch.actions;
  const size_t dimensions = batch.world.space.dimensions();
  const float dt = batch.dt;
  const Actions::Kind kind = actions.kind;
  Batch::Values<uint32_t> indices;  // NOLINT(cppcoreguidelines-pro-type-member-init): set next
  for (size_t i = 0; i < batch.size; ++i)
    indices[i] = actions.selection.indexOf(batch.agents.id[batch.first + i]);
  const Param full_scale = kind == Actions::Kind::kVelocity ? &SpeciesNumbers::max_speed
                                                            : &SpeciesNumbers::steering_force;
  for (size_t axis = 0; axis < dimensions; ++axis) {
    float* next = batch.next[axis].data();
    const float* velocity = &batch.agents.velocity[axis][batch.first];
    for (size_t i = 0; i < batch.size; ++i) {
      if (indices[i] == AgentSelection::kAbsent) continue;
      float value = actions.values[indices[i] * dimensions + axis];
      if (actions.isOfTask())
        value = std::clamp(value, -1.0F, 1.0F) * batch.numberOf(full_scale, i);
      next[i] = Actions::applied(kind, value, velocity[i], next[i], dt);
    }
  }
}

}  // namespace flockd
