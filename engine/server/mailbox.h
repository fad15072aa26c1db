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

// A checked command, queued for the stepping thread. One with immediate scheduling is only a
// placeholder that keeps its client's replies in order, and gets a null reply.
struct QueuedCommand {
  std::string client;
  const CommandSpec* spec = nullptr;  // null if the command was refused
  Json command;

  // Set if the reply may be large. The command is refused if this count is over the limit when its
  // turn comes.
  std::shared_ptr<const std::atomic<size_t>> unread_bytes;

  Scheduling scheduling() const { return schedulingOf(spec); }
};

struct QueuedReply {
  std::string client;
  Json reply;
};

// The queues between the control thread and the stepping thread: commands go one way, and replies
// the other.
class Mailbox {
 public:
  using Clock = std::chrono::steady_clock;

  // How long a command waits before the work that blocks it is abandoned.
  static constexpr std::chrono::milliseconds kGracePeriod{250};

  Mailbox();

  // The control thread calls these.
  void post(std::vector<QueuedCommand> batch);
  std::vector<QueuedReply> collect();
  int eventFd() const { return event_fd_.number(); }  // readable while replies wait
  bool isClosed() const { return closed_; }

  // Tells the step or command in progress to stop, if another command has waited too long. Returns
  // whether any command is waiting.
  bool enforceGracePeriod();

  // The stepping thread calls these, but any thread may call answer(). Commands come in order,
  // except that a client goes first if its urgent command is overdue.
  std::optional<QueuedCommand> take(Clock::time_point deadline);
  void answer(std::string client, Json reply);
  void close();

  // Takes the first wanted command that has no earlier one of the same client before it.
  std::optional<QueuedCommand> takeIf(const std::function<bool(const QueuedCommand&)>& is_wanted);

  // Gives the flag that tells a long command to stop for another client's urgent one. A client's
  // own commands are always executed in the order sent.
  const std::atomic<bool>* beginCommand(const std::string& client);

  // Gives the flag that tells a step to stop: for any urgent command, and after `safe_until` also
  // for one with kInOrder.
  const std::atomic<bool>* beginStep(Clock::time_point safe_until);
  std::atomic<bool>& stepFlag() { return abandon_step_; }

  // Spins briefly, or until a command comes. Waking a sleeping core takes longer than a small
  // flock's step, and a script that has just been answered is about to ask again.
  void spinWait() const;

 private:
  struct Waiting {
    QueuedCommand queued;
    Clock::time_point since;
  };
  using Queue = std::deque<Waiting>;

  // The first command with this scheduling that has waited longer than the grace period.
  Queue::iterator overdue(Scheduling scheduling, const std::string* except_client = nullptr);
  QueuedCommand remove(const Queue::iterator& waiting);
  void wakeControlThread() const;

  std::mutex mutex_;
  std::condition_variable posted_;
  Queue commands_;
  size_t urgent_ = 0;  // how many of the commands are urgent
  std::string served_client_;
  Clock::time_point command_safe_until_, step_safe_until_;
  std::vector<QueuedReply> replies_;
  std::atomic<bool> has_commands_ = false, abandon_command_ = false, abandon_step_ = false,
                    closed_ = false;
  Descriptor event_fd_;
};

}  // namespace flockd
