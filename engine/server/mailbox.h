#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "common/json.h"
#include "common/system.h"
#include "engine/server/commands.h"

namespace flockd {

// A checked command on its way to the stepping thread. One that is handled at once only holds a
// client's place in the order, and is answered with nothing.
struct Errand {
  std::string client;
  const CommandSpec* spec = nullptr;
  Json command;

  Handling handling = Handling::kAtOnce;

  // If its reply may be large: the count of unread bytes that must have room when its turn comes.
  std::shared_ptr<const std::atomic<size_t>> unread_bytes;
};

struct Answer {
  std::string client;
  Json reply;
};

// Where the control thread and the stepping thread meet.
class Mailbox {
 public:
  using Clock = std::chrono::steady_clock;

  // How long a command waits before the work in its way is abandoned.
  static constexpr std::chrono::milliseconds kGrace{250};

  Mailbox();

  // For the control thread.
  void post(std::vector<Errand> errands);
  std::vector<Answer> collect();
  int bell() const { return bell_.number(); }  // readable while there is something to collect
  bool isClosed() const { return closed_; }

  // Has the work in a command's way abandoned, if it is time. Returns whether any such waits.
  bool enforceGrace();

  // For the stepping thread. Any thread may answer.
  std::optional<Errand> take(Clock::time_point deadline);
  void answer(std::string client, Json reply);
  void close();

  // The flag by which a command gives way to an urgent one.
  const std::atomic<bool>* abandon() const { return &abandon_; }

  // The flag by which a step does, and after `safe_until` to any command that comes in turn.
  const std::atomic<bool>* beginStep(Clock::time_point safe_until);

  // Stays awake for a moment, or until an errand comes. Waking a sleeping core takes longer than a
  // small flock's step, and a script that has just been answered is about to ask again.
  void linger() const;

 private:
  void ring() const;

  std::mutex mutex_;
  std::condition_variable posted_;
  std::deque<Errand> errands_;
  std::deque<Clock::time_point> urgent_since_, in_turn_since_;
  Clock::time_point step_safe_until_;
  std::vector<Answer> answers_;
  std::atomic<bool> has_errands_ = false, abandon_ = false, abandon_step_ = false, closed_ = false;
  Descriptor bell_;
};

}  // namespace flockd
