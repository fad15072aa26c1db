#pragma once

#include <string_view>

// What flockweb and its clients agree on. See docs/web.md.
namespace flockd {

// The WebSocket's path, after the secret of a link.
constexpr std::string_view kSocketPath = "/socket";

// Each such message allows one more frame, so frames never queue up in the network.
constexpr std::string_view kNextFrameRequest = "next";

}  // namespace flockd
