#pragma once

#include <optional>
#include <vector>

#include "protocol/view/frame.h"
#include "viewer/model/camera.h"
#include "viewer/model/palette.h"
#include "viewer/model/scene.h"

namespace flockd::viewer {

// An agent where the window shows it.
struct Mark {
  Pixel at;
  float scale = 0;  // pixels for a unit of length
  Color color;      // faded by distance in 3-D
  uint32_t group = 0, row = 0;
};

// A frame whose agents are moved along their velocities to the time that is drawn.
struct InterpolatedFrame {
  const ViewFrame& frame;
  double ticks_ahead = 0;

  Vec3 position(const ViewGroup& group, size_t row) const;
  std::optional<Vec3> positionOf(uint32_t id) const;
  std::optional<uint32_t> idOf(const Mark& mark) const;

  // The shortest way from one point to another.
  Vec3 offset(Vec3 from, Vec3 to) const;
};

// The indices of the states red, green and blue, which are a drone's light, if all are there.
std::optional<std::array<size_t, 3>> lightOf(std::span<const ViewState> states);

// What "auto" stands for: the scenario's choice, the light, a state that has a range, species where
// that tells agents apart, and otherwise heading.
Coloring resolveColoring(Coloring coloring, const Scene& scene,
                         std::span<const ViewState> states = {});

// Of each Coloring that this frame can have. It may be null.
std::vector<std::string> coloringNames(const ViewFrame* frame);

// The agents that the camera sees, group by group.
void markAgents(const InterpolatedFrame& moment, const Scene& scene, const Camera& camera,
                Coloring coloring, std::vector<Mark>& marks);

// The box that holds the agents of a frame, but for a few stragglers.
std::optional<Box> boxAroundFlock(const ViewFrame& frame);

}  // namespace flockd::viewer
