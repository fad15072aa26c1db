#include "engine/server/mailbox.h"

#include <sys/eventfd.h>

#include <algorithm>
#include <set>
#include <thread>

namespace flockd {

Mailbox::Mailbox() : event_fd_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

void Mailbox::post(std::vector<QueuedCommand> batch) {
  if (batch.empty()) return;
  {
    const std::lock_guard lock(mutex_);
    for (QueuedCommand& queued : batch) {
      commands_.push_back({std::move(queued), Clock::now()});
      urgent_ += commands_.back().queued.scheduling() == Scheduling::kUrgent ? 1 : 0;
    }
  }
  has_commands_ = true;
  posted_.notify_one();
}

std::vector<QueuedReply> Mailbox::collect() {
  eventfd_t count = 0;
  eventfd_read(eventFd(), &count);
  const std::lock_guard lock(mutex_);
  return std::exchange(replies_, {});
}

Mailbox::Queue::iterator Mailbox::overdue(Scheduling scheduling, const std::string* except_client) {
  if (scheduling == Scheduling::kUrgent && urgent_ == 0) return commands_.end();
  const Clock::time_point late = Clock::now() - kGracePeriod;
  for (auto waiting = commands_.begin(); waiting != commands_.end() && waiting->since < late;
       ++waiting) {
    const QueuedCommand& queued = waiting->queued;
    if (queued.scheduling() == scheduling &&
        (except_client == nullptr || queued.client != *except_client))
      return waiting;
  }
  return commands_.end();
}

bool Mailbox::enforceGracePeriod() {
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (now > command_safe_until_ && overdue(Scheduling::kUrgent, &served_client_) != commands_.end())
    abandon_command_ = true;
  if (overdue(Scheduling::kUrgent) != commands_.end() ||
      (now > step_safe_until_ && overdue(Scheduling::kInOrder) != commands_.end()))
    abandon_step_ = true;
  return !commands_.empty();
}

const std::atomic<bool>* Mailbox::beginCommand(const std::string& client) {
  const std::lock_guard lock(mutex_);
  served_client_ = client;
  command_safe_until_ = Clock::now() + kGracePeriod;
  abandon_command_ = false;
  return &abandon_command_;
}

const std::atomic<bool>* Mailbox::beginStep(Clock::time_point safe_until) {
  const std::lock_guard lock(mutex_);
  step_safe_until_ = safe_until;
  abandon_step_ = overdue(Scheduling::kUrgent) != commands_.end();
  return &abandon_step_;
}

std::optional<QueuedCommand> Mailbox::take(Clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  while (commands_.empty()) {
    has_commands_ = false;
    if (Clock::now() >= deadline) return std::nullopt;
    posted_.wait_until(lock, deadline);
  }
  const auto urgent = overdue(Scheduling::kUrgent);
  if (urgent == commands_.end()) return remove(commands_.begin());
  return remove(std::find_if(commands_.begin(), urgent, [&](const Waiting& waiting) {
    return waiting.queued.client == urgent->queued.client;
  }));
}

std::optional<QueuedCommand> Mailbox::takeIf(
    const std::function<bool(const QueuedCommand&)>& is_wanted) {
  const std::lock_guard lock(mutex_);
  std::set<std::string_view> clients;
  for (auto waiting = commands_.begin(); waiting != commands_.end(); ++waiting) {
    if (clients.insert(waiting->queued.client).second && is_wanted(waiting->queued))
      return remove(waiting);
  }
  return std::nullopt;
}

QueuedCommand Mailbox::remove(const Queue::iterator& waiting) {
  QueuedCommand queued = std::move(waiting->queued);
  commands_.erase(waiting);
  urgent_ -= queued.scheduling() == Scheduling::kUrgent ? 1 : 0;
  return queued;
}

void Mailbox::spinWait() const {
  const Clock::time_point until = Clock::now() + std::chrono::microseconds(250);
  while (!has_commands_ && Clock::now() < until) std::this_thread::yield();
}

void Mailbox::answer(std::string client, Json reply) {
  std::unique_lock lock(mutex_);
  replies_.push_back({std::move(client), std::move(reply)});
  const bool is_first = replies_.size() == 1;
  lock.unlock();
  if (is_first) wakeControlThread();
}

void Mailbox::close() {
  closed_ = true;
  wakeControlThread();
}

void Mailbox::wakeControlThread() const { eventfd_write(eventFd(), 1); }

}  // namespace flockd
