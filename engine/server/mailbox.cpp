#include "engine/server/mailbox.h"

#include <sys/eventfd.h>

#include <algorithm>
#include <set>
#include <thread>

namespace flockd {

Mailbox::Mailbox() : bell_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

void Mailbox::post(std::vector<Errand> errands) {
  if (errands.empty()) return;
  {
    const std::lock_guard lock(mutex_);
    for (Errand& errand : errands) {
      errands_.push_back({std::move(errand), Clock::now()});
      urgent_ += errands_.back().errand.scheduling() == Scheduling::kUrgent ? 1 : 0;
    }
  }
  has_errands_ = true;
  posted_.notify_one();
}

std::vector<Answer> Mailbox::collect() {
  eventfd_t rings = 0;
  eventfd_read(bell(), &rings);
  const std::lock_guard lock(mutex_);
  return std::exchange(answers_, {});
}

Mailbox::Queue::iterator Mailbox::overdue(Scheduling scheduling, const std::string* but_for) {
  if (scheduling == Scheduling::kUrgent && urgent_ == 0) return errands_.end();
  const Clock::time_point late = Clock::now() - kGrace;
  for (auto waiting = errands_.begin(); waiting != errands_.end() && waiting->since < late;
       ++waiting) {
    const Errand& errand = waiting->errand;
    if (errand.scheduling() == scheduling && (but_for == nullptr || errand.client != *but_for))
      return waiting;
  }
  return errands_.end();
}

bool Mailbox::enforceGrace() {
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (now > command_safe_until_ && overdue(Scheduling::kUrgent, &served_client_) != errands_.end())
    abandon_command_ = true;
  if (overdue(Scheduling::kUrgent) != errands_.end() ||
      (now > step_safe_until_ && overdue(Scheduling::kInOrder) != errands_.end()))
    abandon_step_ = true;
  return !errands_.empty();
}

const std::atomic<bool>* Mailbox::beginCommand(const std::string& client) {
  const std::lock_guard lock(mutex_);
  served_client_ = client;
  command_safe_until_ = Clock::now() + kGrace;
  abandon_command_ = false;
  return &abandon_command_;
}

const std::atomic<bool>* Mailbox::beginStep(Clock::time_point safe_until) {
  const std::lock_guard lock(mutex_);
  step_safe_until_ = safe_until;
  abandon_step_ = overdue(Scheduling::kUrgent) != errands_.end();
  return &abandon_step_;
}

std::optional<Errand> Mailbox::take(Clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  while (errands_.empty()) {
    has_errands_ = false;
    if (Clock::now() >= deadline) return std::nullopt;
    posted_.wait_until(lock, deadline);
  }
  const auto urgent = overdue(Scheduling::kUrgent);
  if (urgent == errands_.end()) return remove(errands_.begin());
  return remove(std::find_if(errands_.begin(), urgent, [&](const Waiting& waiting) {
    return waiting.errand.client == urgent->errand.client;
  }));
}

std::optional<Errand> Mailbox::takeIf(const std::function<bool(const Errand&)>& is_wanted) {
  const std::lock_guard lock(mutex_);
  std::set<std::string_view> clients;
  for (auto waiting = errands_.begin(); waiting != errands_.end(); ++waiting) {
    if (clients.insert(waiting->errand.client).second && is_wanted(waiting->errand))
      return remove(waiting);
  }
  return std::nullopt;
}

Errand Mailbox::remove(const Queue::iterator& waiting) {
  Errand errand = std::move(waiting->errand);
  errands_.erase(waiting);
  urgent_ -= errand.scheduling() == Scheduling::kUrgent ? 1 : 0;
  return errand;
}

void Mailbox::linger() const {
  const Clock::time_point until = Clock::now() + std::chrono::microseconds(250);
  while (!has_errands_ && Clock::now() < until) std::this_thread::yield();
}

void Mailbox::answer(std::string client, Json reply) {
  std::unique_lock lock(mutex_);
  answers_.push_back({std::move(client), std::move(reply)});
  const bool is_first = answers_.size() == 1;
  lock.unlock();
  if (is_first) ring();
}

void Mailbox::close() {
  closed_ = true;
  ring();
}

void Mailbox::ring() const { eventfd_write(bell(), 1); }

}  // namespace flockd
