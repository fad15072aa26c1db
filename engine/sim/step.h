#pragma once

#include <atomic>
#include <span>
#include <string_view>

#include "engine/sim/batch.h"
#include "engine/sim/laws/law.h"
#include "engine/sim/orders.h"

namespace flockd {

// One tick. Returns false, with the state as it was, if `abandon` turned true.
bool step(Scene& scene, const std::atomic<bool>* abandon, const Orders* orders);

// The parts of a step that the inspector runs too.
LawPasses lawOf(const Batch& batch);

struct Behaviour {
  std::string_view name;
  void (*apply)(Batch&);
};
std::span<const Behaviour> behaviours();

}  // namespace flockd
