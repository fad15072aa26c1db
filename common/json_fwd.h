#pragma once

#include <nlohmann/json_fwd.hpp>

namespace flockd {

using Json = nlohmann::json;

// What flockd writes puts the users' JSON inside its own, and so may nest deeper than theirs.
constexpr int kMaxJsonDepth = 32, kMaxWrittenJsonDepth = 2 * kMaxJsonDepth;

}  // namespace flockd
