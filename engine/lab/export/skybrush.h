#pragma once

#include <filesystem>

#include "engine/lab/export/limit_check.h"

// Skybrush's CSV archive: a zip with a file of times, positions and colours for each drone.
namespace flockd {

constexpr FlightLimits kSkybrushLimits{3, 8, 3, 4};
constexpr uint64_t kSkybrushRowBytes = 64;

// Rounds the points to the digits that the files will have, and checks those.
LimitCheck checkForSkybrush(Flight& flight);

void writeSkybrush(const Flight& flight, const std::filesystem::path& path);

}  // namespace flockd
