#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <memory>
#include <string>

#include "common/json_fwd.h"

namespace flockd::web {

using Clock = std::chrono::steady_clock;

// What is sent to pages. They all share one copy.
struct Outgoing {
  std::string bytes;
  uint64_t frame_number = 0;  // in order of arrival from the daemon; 0 for JSON
};
using Message = std::shared_ptr<const Outgoing>;

// The object as text, with the member "kind".
Message jsonMessage(const char* kind, Json object);

// What every page is told of the run. Of each kind only the newest matters.
enum NewsKind { kStatus, kDescription, kGround, kScene, kMetrics, kNewsKinds };
using News = std::array<Message, kNewsKinds>;

}  // namespace flockd::web
