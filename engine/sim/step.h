#pragma once

#include <span>
#include <string_view>

#include "engine/sim/actions/actions.h"
#include "engine/sim/lanes/batch.h"
#include "engine/sim/laws/law.h"

namespace flockd {

// One tick. If it is abandoned or memory is short, it throws and the state is as it was.
void step(WorldState& state, const Actions* actions);

// The parts of a step that the inspector runs too.
LawPasses lawOf(const Batch& batch);

struct Behaviour {
  std::string_view name;
  void (*apply)(Batch&);
};
std::span<const Behaviour> behaviours();

}  // namespace flockd
