#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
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
struct QueuedCommand {
  std::string client;
  const CommandSpec* spec = nullptr;  // null if the command was refused
  Json command;

  // If its reply may be large: the count of unread bytes that must have room when its turn comes.
  std::shared_ptr<const std::atomic<size_t>> unread_bytes;

  Scheduling scheduling() const { return schedulingOf(spec); }
};

struct QueuedReply {
  std::string client;
  Json reply;
};

// Where the control thread and the stepping thread meet.
class Mailbox {
 public:
  using Clock = std::chrono::steady_clock;

  // How long a command waits before the work in its way is abandoned.
  static constexpr std::chrono::milliseconds kGracePeriod{250};

  Mailbox();

  // For the control thread.
  void post(std::vector<QueuedCommand> batch);
  std::vector<QueuedReply> collect();
  int eventFd() const {
    return event_fd_.number();
  }  // readable while there is something to collect
  bool isClosed() const { return closed_; }

  // Has the work in a command's way abandoned, if it is time. Returns whether any waits.
  bool enforceGracePeriod();

  // For the stepping thread. Any thread may answer.
  // Errands come in order, except that the client of an urgent one that has waited goes first.
  std::optional<QueuedCommand> take(Clock::time_point deadline);
  void answer(std::string client, Json reply);
  void close();

  // The first that is wanted, of those that are next for their clients.
  std::optional<QueuedCommand> takeIf(const std::function<bool(const QueuedCommand&)>& is_wanted);

  // The flag by which a long command gives way to another client's urgent one. A client's own
  // commands are carried out in the order sent.
  const std::atomic<bool>* beginCommand(const std::string& client);

  // The flag by which a step gives way to any urgent command, and after `safe_until` to any that
  // comes in turn.
  const std::atomic<bool>* beginStep(Clock::time_point safe_until);
  std::atomic<bool>& stepFlag() { return abandon_step_; }

  // Stays awake for a moment, or until an errand comes. Waking a sleeping core takes longer than a
  // small flock's step, and a script that has just been answered is about to ask again.
  void spinWait() const;

 private:
  struct Waiting {
    QueuedCommand queued;
    Clock::time_point since;
  };
  using Queue = std::deque<Waiting>;

  // The first with this scheduling that has waited past the grace, perhaps of any client but one.
  Queue::iterator overdue(Scheduling scheduling, const std::string* except_client = nullptr);
  QueuedCommand remove(const Queue::iterator& waiting);
  void wakeControlThread() const;

  std::mutex mutex_;
  std::condition_variable posted_;
  Queue commands_;
  size_t urgent_ = 0;  // of them
  std::string served_client_;
  Clock::time_point command_safe_until_, step_safe_until_;
  std::vector<QueuedReply> replies_;
  std::atomic<bool> has_commands_ = false, abandon_command_ = false, abandon_step_ = false,
                    closed_ = false;
  Descriptor event_fd_;
};

}  // namespace flockd
