#pragma once

#include <cstddef>
#include <exception>
#include <string>

#include "common/message.h"
#include "engine/control/command.h"

namespace flockd {

// The limits that depend on memory are in client_limits.h.
constexpr size_t kMaxMessageParts = 64;
constexpr size_t kMaxWaitingPerClient = 100'000;
constexpr size_t kMaxWaiting = 400'000;
constexpr size_t kMaxTopics = 1024;

// A command that was refused has no spec, and its reply is ready at once.
inline Scheduling schedulingOf(const CommandSpec* spec) {
  return spec != nullptr ? spec->scheduling : Scheduling::kImmediate;
}

// Throws InputError for a known command that a watch-only client may not send.
void requireOpenToWatchers(const Json& command);

// The reply to `describe`.
const Json& description();

// The reply that reports an exception.
Json errorReply(const std::exception_ptr& failure);

}  // namespace flockd
