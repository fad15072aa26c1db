#pragma once

#include <filesystem>

#include "engine/lab/export/limit_check.h"

// Skybrush's CSV archive: a zip with a file of times, positions and colours for each drone.
namespace flockd {

constexpr uint64_t kSkybrushRowBytes = 64;

// Its default limits, which are those of a show.
FlightLimits skybrushLimits();

// Rounds the points to the digits that the files will have, and checks those.
LimitCheck checkForSkybrush(Flight& flight);

void writeSkybrush(const Flight& flight, const std::filesystem::path& path);

}  // namespace flockd
