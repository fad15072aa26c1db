#pragma once

#include <array>
#include <optional>

#include "engine/control/run.h"

namespace flockd {

// A position is nudged along x, and a velocity across its heading, which no speed limit undoes.
struct Nudge {
  double size = 0;
  bool of_velocity = false;
  std::optional<uint64_t> agent_id;  // the lowest by default
};

struct Twins {
  std::array<Run, 2> runs;  // the plain one, and the nudged one
  Nudge nudge;              // as used
};

// Two copies of a run that differ by a nudge. One that the state cannot hold, or that rounding
// wipes out in the first few steps, is doubled until it lasts. Throws InputError.
Twins makeTwins(const Run& original, Nudge nudge);

// Over the agents that both have, between each and its twin. NaN if there are none.
struct TwinDistance {
  double mean, max;
};

TwinDistance distanceBetween(const std::array<Run, 2>& runs);

}  // namespace flockd
