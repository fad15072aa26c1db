#pragma once

#include <span>
#include <vector>

#include "common/json.h"
#include "engine/control/run.h"

namespace flockd {

// What an edit changed, found by comparing the states on its two sides.
struct Reversal {
  Reversal(const Checkpoint& before_edit, const Checkpoint& after_edit);

  Json before, after;           // the parts of the two scenarios that differ
  std::vector<uint32_t> added;  // ids, ascending
  Agents removed;
  Names species;  // as `removed` numbers them
};

// The run's state with these edits taken back, the last one first. Whatever else has changed since
// stays as it is. Throws InputError if the result is no possible world.
Checkpoint reversed(const Run& run, std::span<const Reversal> reversals);

}  // namespace flockd
