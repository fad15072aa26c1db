#pragma once

#include <array>
#include <span>
#include <unordered_map>

#include "protocol/view/frame.h"

namespace flockd::viewer {

// Where each agent has lately been. They are places in the world, so they stay as the camera moves.
class Trails {
 public:
  static constexpr size_t kLongest = 12;

  // Keeps the positions of a frame, if `spacing` ticks have passed since the last that it kept.
  void record(const ViewFrame& frame, double spacing);
  void clear() { tracks_.clear(); }

  // Newest first.
  std::span<const Vec3> of(uint32_t id) const;

  // How many spacings old a point of any trail is, at a moment.
  double ageOf(size_t point, double tick) const { return (tick - recorded_at_[point]) / spacing_; }

 private:
  struct Track {
    std::array<Vec3, kLongest> points;
    size_t size = 0;
    double seen_at = 0;
  };

  std::unordered_map<uint32_t, Track> tracks_;
  std::array<double, kLongest> recorded_at_{};
  double spacing_ = 1;
};

}  // namespace flockd::viewer
