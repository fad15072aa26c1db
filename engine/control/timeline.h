#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "common/json.h"
#include "engine/control/command.h"

namespace flockd {

// The commands that a scenario issues by itself.
class Timeline {
 public:
  // Reads a scenario's `timeline`, which may be null. Throws InputError.
  explicit Timeline(const Json& list);

  // In the order that they were listed.
  std::vector<const Json*> dueAt(uint64_t tick) const;

 private:
  struct Entry {
    uint64_t first, every, last;
    Json command;
  };

  static Entry read(Json entry);

  std::vector<Entry> entries_;
  std::multimap<uint64_t, size_t> once_;  // indices into entries_, by tick
  std::vector<size_t> repeated_;          // the others
};

// Checks a command of a timeline or a monitor, as far as that is possible before it is due.
const CommandSpec& checkOwnCommand(const Json& command);

}  // namespace flockd
