#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace flockd::viewer {

// How an agent is drawn. The names are those of the key view.shape.
enum class AgentShape { kDart, kDisc, kBird, kFish, kPerson, kCar, kBoat, kDrone };
constexpr std::array<std::string_view, 8> kAgentShapeNames{"dart",   "disc", "bird", "fish",
                                                           "person", "car",  "boat", "drone"};

// What the camera keeps in sight.
enum class Framing { kWorld, kFlock, kAxis };
constexpr std::array<std::string_view, 3> kFramingNames{"world", "flock", "axis"};

// How a scenario wants to be shown: its keys under `view`.
struct SceneView {
  bool operator==(const SceneView&) const = default;

  // A unit as `describe` gives it, such as "length/time", in this scenario's names.
  std::string unitText(std::string unit) const;
  std::string lengthText(double length) const;
  std::string timeText(double time) const;

  std::string note, color_by;
  std::vector<std::string> sliders, plots, overlays;
  std::map<std::string, std::array<double, 2>> ranges;
  Framing framing = Framing::kWorld;
  double zoom = 1;
  std::optional<double> yaw, pitch;    // degrees
  std::string length_unit, time_unit;  // empty if they have no names
};

}  // namespace flockd::viewer
