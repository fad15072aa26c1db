#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/shape.h"

// A viewer says what it looks at by its subscription alone, so one that may only watch can zoom,
// and all that look at the same place share one encoding. ZeroMQ matches topics by prefix: the
// closing semicolon keeps them apart.
namespace flockd {

constexpr std::string_view kWholeViewTopic = "view;";

// "view X0 Y0 Z0 X1 Y1 Z1;" for a region a little larger than `wanted`. Its corners are rounded
// outwards, so a small move of the camera keeps the topic.
std::string viewTopic(const Box& wanted, Vec3 world);

// The region that a topic asks for, or nothing if the topic is not well formed.
std::optional<Box> viewRegion(std::string_view topic, Vec3 world);

}  // namespace flockd
