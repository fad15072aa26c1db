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
      if (errand.isUrgent()) urgent_since_.push_back(Clock::now());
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

bool Mailbox::enforceUrgency() {
  const std::lock_guard lock(mutex_);
  if (urgent_since_.empty()) return false;
  if (Clock::now() - urgent_since_.front() > kGrace) abandon_ = true;
  return true;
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
  if (errand.isUrgent()) {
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
