#include "engine/server/mailbox.h"

#include <sys/eventfd.h>

#include <thread>

namespace flockd {

Mailbox::Mailbox() : bell_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

void Mailbox::post(std::vector<Errand> errands) {
  if (errands.empty()) return;
  {
    const std::lock_guard lock(mutex_);
    for (Errand& errand : errands) {
      if (errand.handling == Handling::kUrgent) urgent_since_.push_back(Clock::now());
      if (errand.handling == Handling::kInTurn) in_turn_since_.push_back(Clock::now());
      errands_.push_back(std::move(errand));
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

bool Mailbox::enforceGrace() {
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  const auto is_overdue = [&](const std::deque<Clock::time_point>& since) {
    return !since.empty() && now - since.front() > kGrace;
  };
  if (is_overdue(urgent_since_)) abandon_ = abandon_step_ = true;
  if (is_overdue(in_turn_since_) && now > step_safe_until_) abandon_step_ = true;
  return !urgent_since_.empty() || !in_turn_since_.empty();
}

const std::atomic<bool>* Mailbox::beginStep(Clock::time_point safe_until) {
  const std::lock_guard lock(mutex_);
  step_safe_until_ = safe_until;
  abandon_step_ = abandon_.load();
  return &abandon_step_;
}

std::optional<Errand> Mailbox::take(Clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  while (errands_.empty()) {
    has_errands_ = false;
    if (Clock::now() >= deadline) return std::nullopt;
    posted_.wait_until(lock, deadline);
  }
  Errand errand = std::move(errands_.front());
  errands_.pop_front();
  if (errand.handling == Handling::kInTurn) in_turn_since_.pop_front();
  if (errand.handling == Handling::kUrgent) {
    urgent_since_.pop_front();
    abandon_ = false;
  }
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
