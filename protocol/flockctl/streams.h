#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/printer.h"
#include "protocol/flockctl/feed.h"

// Both end at a limit, on Ctrl-C, or when the daemon stops. They throw if it falls silent.
namespace flockd {

// Prints the events of one kind, or of all if it is empty, one a line.
void watchEvents(Client& client, const Printer& printer, const std::string& kind,
                 FeedLimits limits);

// Writes the viewers' topic to a file that flockview plays. Throws if the frames end before a
// limit is reached; the frames so far are kept.
void recordFrames(Client& client, const Printer& printer, const std::filesystem::path& path,
                  FeedLimits limits);

}  // namespace flockd
