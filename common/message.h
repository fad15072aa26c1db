#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/json_fwd.h"

// A command or reply is one part of JSON text, then any binary parts. In the text,
// {"$binary": N} stands for binary part N, counted from 0; in memory it is a Json::binary.
namespace flockd {

// Moves each binary out of `value`, with no copy, and leaves its mark in its place.
std::vector<std::vector<uint8_t>> detachBinaries(Json& value);

std::vector<std::string> encodeMessage(Json value);

// Throws InputError for broken text, or unless each binary part is named exactly once.
Json decodeMessage(std::span<const std::string_view> parts, int max_depth = kMaxJsonDepth);

Json errorReply(const std::string& code, const std::string& message);

}  // namespace flockd
