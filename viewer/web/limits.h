#pragma once

#include <chrono>
#include <cstddef>

// What a client of flockweb may take. docs/web.md states these.
namespace flockd::web {

constexpr size_t kMostHeaderBytes = 16 << 10;
constexpr size_t kMostMessageBytes = 64 << 10;  // from a page
constexpr size_t kMostReplyBytes = 1 << 20;     // to a page's own command

// Each kind has its own room, so that watchers or strangers cannot lock the teacher out.
constexpr size_t kMostWatchers = 1000, kMostControllers = 200, kMostArriving = 1000;
constexpr int kFilesForDaemon = 160;  // of the limit on open files, kept free of browsers

constexpr size_t kMostUnanswered = 32;  // commands of one page, until their replies are sent
constexpr int kMostFramesAsked = 4;
constexpr size_t kMostRegions = 64;

constexpr std::chrono::seconds kTimeForRequest{20}, kLongestSilence{60};

}  // namespace flockd::web
