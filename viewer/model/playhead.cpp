#include "viewer/model/playhead.h"

#include <algorithm>
#include <cmath>

namespace flockd::viewer {
namespace {

// Over more ticks than this, a straight line is no longer the way that an agent came.
constexpr double kLongestGap = 6;

// How much of its error the clock makes up, for each frame that comes.
constexpr double kCorrection = 0.25;

// A late frame is bridged by flying on for so many gaps.
constexpr double kLongestLead = 0.5;

}  // namespace

void Playhead::arrive(uint64_t tick, bool paused, double now) {
  const double ticks = static_cast<double>(tick) - tick_, seconds = now - arrived_at_;
  if (ticks == 0 && running_ == !paused) return;
  if (paused || !running_ || ticks < 0 || seconds <= 0) {
    gap_ticks_ = gap_seconds_ = 0;
    shown_ = static_cast<double>(tick);
  } else {
    const bool rate_changed = seconds > 3 * gap_seconds_ || seconds < gap_seconds_ / 3;
    const double weight = gap_seconds_ == 0 ? 1 : rate_changed ? 0.5 : 0.1;
    gap_ticks_ = std::lerp(gap_ticks_, ticks, weight);
    gap_seconds_ = std::lerp(gap_seconds_, seconds, weight);
  }
  running_ = !paused;
  tick_ = static_cast<double>(tick);
  arrived_at_ = now;
}

double Playhead::advance(double now) {
  const double elapsed = now - shown_at_;
  shown_at_ = now;
  if (gap_seconds_ == 0 || gap_ticks_ > kLongestGap) {
    shown_ = tick_;
    return 0;
  }
  const double rate = gap_ticks_ / gap_seconds_;
  const double due = tick_ - gap_ticks_ + (now - arrived_at_) * rate;
  shown_ += elapsed * rate;
  shown_ += (due - shown_) * std::min(1.0, kCorrection * elapsed / gap_seconds_);
  shown_ = std::clamp(shown_, tick_ - 2 * gap_ticks_ - 1, tick_ + kLongestLead * gap_ticks_);
  return shown_ - tick_;
}

}  // namespace flockd::viewer
