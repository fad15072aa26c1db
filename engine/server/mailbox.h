#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "common/json.h"
#include "engine/server/commands.h"
#include "protocol/system.h"

namespace flockd {

// A checked command on its way to the stepping thread. One with no spec only holds a client's
// place in the order, and is answered with nothing.
struct Errand {
  std::string client;
  const CommandSpec* spec = nullptr;
  Json command;

  bool isUrgent() const { return spec != nullptr && handlingOf(*spec) == Handling::kUrgent; }
};

struct Answer {
  std::string client;
  Json reply;
};

// Where the control thread and the stepping thread meet.
class Mailbox {
 public:
  using Clock = std::chrono::steady_clock;

  // How long an urgent command waits before the work in its way is abandoned.
  static constexpr std::chrono::milliseconds kGrace{250};

  Mailbox();

  // For the control thread.
  void post(std::vector<Errand> errands);
  std::vector<Answer> collect();
  int bell() const { return bell_.number(); }  // readable while there is something to collect
  bool isClosed() const { return closed_; }

  // Raises abandon() if it is time. Returns whether an urgent command is waiting.
  bool enforceUrgency();

  // For the stepping thread. Any thread may answer.
  std::optional<Errand> take(Clock::time_point deadline);
  void answer(std::string client, Json reply);
  const std::atomic<bool>* abandon() const { return &abandon_; }
  void close();

  // Stays awake for a moment, or until an errand comes. Waking a sleeping core takes longer than a
  // small flock's step, and a script that has just been answered is about to ask again.
  void linger() const;

 private:
  void ring() const;

  std::mutex mutex_;
  std::condition_variable posted_;
  std::deque<Errand> errands_;
  std::deque<Clock::time_point> urgent_since_;
  std::vector<Answer> answers_;
  std::atomic<bool> has_errands_ = false, abandon_ = false, closed_ = false;
  Descriptor bell_;
};

}  // namespace flockd
