#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace flockd {

// The event that gives how many of each other kind there have been.
constexpr std::string_view kTallyKind = "tally";

// Works out how many events a reader has missed. The reader subscribes to its own topic and then
// to kTallyKind, and shows it every message.
class MissedEvents {
 public:
  explicit MissedEvents(std::string topic) : topic_(std::move(topic)) {}

  // Gives how many were missed since the last tally, or nothing if this is not a tally.
  std::optional<uint64_t> note(std::string_view kind, std::string_view payload);

 private:
  const std::string topic_;
  std::optional<uint64_t> accounted_for_;  // known from the first tally on
};

}  // namespace flockd
