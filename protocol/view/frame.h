#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "common/shape.h"

namespace flockd {

constexpr uint32_t kViewFormat = 1;
constexpr double kViewPositionSteps = 65536;  // across a frame's region
constexpr double kViewVelocitySteps = 127;    // up to a group's top speed
constexpr size_t kViewFieldSide = 64;         // the most squares along a side of a field

// The agents of one species in a frame. The columns are as in view.fbs.
struct ViewGroup {
  uint32_t species = 0;
  uint64_t in_region = 0;  // more than size() when this is a sample
  float top_speed = 0;
  std::span<const uint16_t> x, y, z;
  std::span<const int8_t> vx, vy, vz;
  std::span<const uint32_t> id;
  std::span<const uint8_t> energy, body_radius, state;

  size_t size() const { return x.size(); }

  std::span<const uint8_t> stateColumn(size_t index) const {
    return state.subspan(index * size(), size());
  }

  // Of the largest body of its species.
  float shareOfSize(size_t i) const {
    return body_radius.empty() ? 1 : float(body_radius[i]) / 255;
  }

  Vec3f velocity(size_t i) const {
    const Vec3f steps{float(vx[i]), float(vy[i]), vz.empty() ? 0.0F : float(vz[i])};
    return steps * (top_speed / float(kViewVelocitySteps));
  }
};

struct ViewState {
  std::string_view name;
  double low = 0, high = 1;
  bool has_own_range = false;
};

struct ViewAttractor {
  Vec3 position;
  double strength = 0, radius = 0;
};

struct ViewFood {
  Vec3 position;
  double amount = 0;
};

struct ViewOwnGoal {
  Vec3 agent, goal;
  double radius = 0;
  uint32_t species = 0;
};

// As in view.fbs. It has no values if the world has no field.
struct ViewField {
  double square_size = 0;
  size_t columns = 0;
  std::span<const uint8_t> values;
};

// One checked frame of a viewers' topic. It keeps its own copy of the bytes.
class ViewFrame {
 public:
  // Throws InputError for a corrupt frame or one of a newer format.
  explicit ViewFrame(std::span<const uint8_t> bytes);
  ViewFrame(const ViewFrame&) = delete;
  ViewFrame& operator=(const ViewFrame&) = delete;

  // In a wrapping world the region may reach past an edge, and so may this.
  Vec3 position(const ViewGroup& group, size_t i) const {
    return region.min + Vec3{(group.x[i] + 0.5) * step_.x, (group.y[i] + 0.5) * step_.y,
                             group.z.empty() ? 0 : (group.z[i] + 0.5) * step_.z};
  }

  size_t byteCount() const { return bytes_.size(); }

  uint64_t tick = 0;
  uint64_t count = 0;     // in the whole world
  uint64_t revision = 0;  // of the reply to `get`
  std::chrono::system_clock::time_point made_at;
  bool paused = false;
  bool wraps = false;
  double dt = 1, time = 0;
  Vec3 world;
  Box region;
  std::vector<ViewGroup> groups;
  std::vector<ViewAttractor> attractors;
  std::vector<ViewFood> food;
  std::vector<ViewState> states;
  std::vector<ViewOwnGoal> own_goals;
  ViewField field;

 private:
  std::vector<uint8_t> bytes_;
  Vec3 step_;
};

}  // namespace flockd
