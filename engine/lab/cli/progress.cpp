#include "engine/lab/cli/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>

namespace flockd {

ProgressLine::ProgressLine(std::string unit, uint64_t total)
    : unit_(std::move(unit)), total_(total), on_terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressLine::~ProgressLine() {
  if (shown_at_ > 0) static_cast<void>(std::fputs("\r\033[K", stderr));
}

void ProgressLine::show(uint64_t done) {
  constexpr double kSecondsBetweenUpdates = 0.2;
  if (!on_terminal_ || done == 0 || done > total_) return;
  const double now = watch_.seconds();
  if (now < shown_at_ + kSecondsBetweenUpdates) return;
  shown_at_ = now;
  const double share = static_cast<double>(done) / static_cast<double>(total_);
  const auto left = std::llround(now / share - now);
  fmt::print(stderr, "\r{} of {} {} ({:.0f}%), {}:{:02}:{:02} left\033[K", done, total_, unit_,
             100 * share, left / 3600, left / 60 % 60, left % 60);
}

}  // namespace flockd
