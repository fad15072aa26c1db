#pragma once

#include <cstdint>

namespace flockd::viewer {

// Turns frames that come at any rate, and unevenly, into a clock that runs smoothly.
//
// An agent reached its position by its present velocity, so going back along that velocity
// retraces its path exactly. Motion between two frames needs no more than the newer one.
class Playhead {
 public:
  // `now` is in seconds, on any steady clock.
  void arrive(uint64_t tick, bool paused, double now);

  // The moment to draw, in ticks after the newest frame: mostly between -1 and 0.
  double advance(double now);

 private:
  double tick_ = 0, arrived_at_ = 0;
  double gap_ticks_ = 0, gap_seconds_ = 0;  // between frames, smoothed; 0 until it is known
  double shown_ = 0, shown_at_ = 0;
  bool running_ = false;
};

}  // namespace flockd::viewer
