#pragma once

#include <cstddef>
#include <exception>
#include <string>
#include <vector>

#include "engine/control/command.h"

namespace flockd {

// The limits that depend on memory are in client_limits.h.
constexpr size_t kMaxMessageParts = 64;
constexpr size_t kMaxWaitingPerClient = 100'000;
constexpr size_t kMaxWaiting = 400'000;
constexpr size_t kMaxTopics = 1024;
constexpr double kMaxRate = 1e6;

// How a command is scheduled.
enum class Handling {
  kAtOnce,    // the control thread answers it
  kInTurn,    // between two steps; a long step may be begun again after it
  kUrgent,    // likewise, and any step or measurement that keeps it waiting is abandoned
  kStepping,  // answered when its steps are done
  kMeasuring,
  kSaving,  // answered when the disk has it
};

// The daemon's own, then Run's.
const std::vector<CommandSpec>& allCommands();

Handling handlingOf(const CommandSpec& command);

// Whether the reply grows with the world, however small the command.
bool mayHaveLargeReply(const CommandSpec& command);

// Throws InputError for a known command that does more than look.
void requireOpenToWatchers(const Json& command);

// The reply to `describe`.
const Json& description();

// The reply that reports an exception.
Json refusal(const std::exception_ptr& failure);
Json refusal(const std::string& code, const std::string& message);

}  // namespace flockd
