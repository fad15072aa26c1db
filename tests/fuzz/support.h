#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/error.h"
#include "engine/control/run.h"

namespace flockd {

constexpr size_t kMostFuzzedAgents = 60;

// Each target defines this. It may throw InputError; any other exception is a finding.
void fuzzOne(std::string_view input);

std::vector<std::string_view> split(std::string_view text, char separator);

// A file that holds these bytes, until the next call.
std::filesystem::path fileHolding(std::string_view bytes);

// A file of records with its checksums made right, so that a mutation gets past them.
std::string resealed(std::string_view file);

// False for a request that is valid, but for more agents than a fuzzer has time for.
bool isSmall(const Json& request);

// Steps a run, measures it, and checks that its checkpoint gives it back.
void exercise(Run& run);

// Reads all that a viewer would of a frame.
void readViewFrame(std::span<const uint8_t> bytes);

}  // namespace flockd
