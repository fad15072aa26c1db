#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/json_fwd.h"
#include "engine/sim/world.h"

namespace flockd {

// The catches, arrivals and collisions of one step. There may be thousands, so they become JSON
// only when asked for, by which time a command may have changed the species.
class AgentEvents {
 public:
  AgentEvents() = default;
  AgentEvents(const World& world, std::vector<Event> events);

  const std::vector<Event>& list() const { return events_; }
  Json describe(const Event& event) const;

 private:
  struct SpeciesWords {
    std::string name;
    std::optional<std::string> goal;
  };

  uint64_t tick_ = 0;
  std::vector<Event> events_;
  std::vector<SpeciesWords> species_;
};

}  // namespace flockd
