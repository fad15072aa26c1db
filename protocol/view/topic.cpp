#include "protocol/view/topic.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

namespace flockd {
namespace {

constexpr std::string_view kRegionPrefix = "view";
constexpr double kFarthestCorner = 1e30;

// Takes a space and a number off the front of `text`.
bool takeCoordinate(std::string_view& text, double& value) {
  if (!text.starts_with(' ')) return false;
  const auto [end, error] = std::from_chars(text.data() + 1, text.data() + text.size(), value);
  text.remove_prefix(end - text.data());
  return error == std::errc() && std::abs(value) < kFarthestCorner;
}

}  // namespace

std::string viewTopic(const Box& wanted, Vec3 world) {
  Box region{{}, world};
  for (int axis = 0; axis < 3; ++axis) {
    const double extent = wanted.max[axis] - wanted.min[axis];
    if (!(extent > 0)) continue;
    // The margin holds the agents that are about to come into sight.
    const double margin = extent / 16, unit = std::exp2(std::ceil(std::log2(extent / 8)));
    const double low = std::floor((wanted.min[axis] - margin) / unit) * unit;
    const double high = std::ceil((wanted.max[axis] + margin) / unit) * unit;
    if (high - low >= world[axis]) continue;
    region.min[axis] = low;
    region.max[axis] = high;
  }
  if (region == Box{{}, world}) return std::string(kWholeViewTopic);
  return fmt::format("{} {} {} {} {} {} {};", kRegionPrefix, region.min.x, region.min.y,
                     region.min.z, region.max.x, region.max.y, region.max.z);
}

std::optional<Box> viewRegion(std::string_view topic, Vec3 world) {
  if (topic == kWholeViewTopic) return Box{{}, world};
  if (!topic.starts_with(kRegionPrefix)) return std::nullopt;
  topic.remove_prefix(kRegionPrefix.size());

  Box region;
  for (Vec3* corner : {&region.min, &region.max}) {
    for (int axis = 0; axis < 3; ++axis) {
      if (!takeCoordinate(topic, (*corner)[axis])) return std::nullopt;
    }
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (region.max[axis] < region.min[axis]) return std::nullopt;
  }
  return topic == ";" ? std::optional(region) : std::nullopt;
}

}  // namespace flockd
