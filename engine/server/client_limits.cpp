#include "engine/server/client_limits.h"

#include <sys/resource.h>

#include <algorithm>

#include "common/limits.h"

namespace flockd {
namespace {

constexpr size_t kMiB = size_t{1} << 20;

// The limits on a large machine.
constexpr size_t kConnections = 8192;
constexpr size_t kWaitingBytes = 512 * kMiB, kUnreadBytes = 512 * kMiB;
constexpr size_t kFrameBytes = 512 * kMiB, kEventBytes = 256 * kMiB;

// Each connection takes this much for ZeroMQ's buffers and empty queues.
constexpr size_t kBytesPerConnection = 64 << 10;

// Unread replies count twice: once for control keys and once for watch-only keys.
constexpr size_t kAllBytes = kConnections * kBytesPerConnection + kWaitingBytes + 2 * kUnreadBytes +
                             kFrameBytes + kEventBytes;

// The daemon keeps about 25 descriptors open, and needs more for saves and checkpoints.
constexpr size_t kOwnDescriptors = 48;
constexpr size_t kFewestConnections = 8;

ClientLimits limitsWithin(size_t bytes, size_t descriptors) {
  const double share = std::min(1.0, static_cast<double>(bytes) / kAllBytes);
  const auto scaled = [&](size_t most) {
    return static_cast<size_t>(share * static_cast<double>(most));
  };
  const size_t spare = descriptors - std::min(descriptors, kOwnDescriptors);
  const size_t connections = std::max(kFewestConnections, std::min(spare, scaled(kConnections)));
  return {.connections = connections,
          .subscribers = connections - connections / 8,
          // Parsed JSON is several times the size of its text.
          .json_bytes = std::min(16 * kMiB, scaled(kWaitingBytes) / 8),
          .message_bytes = std::min(128 * kMiB, scaled(kWaitingBytes) / 2),
          .waiting_bytes = scaled(kWaitingBytes),
          .unread_bytes = scaled(kUnreadBytes),
          .unread_bytes_per_client = scaled(kUnreadBytes) / 8,
          .queued_frame_bytes = scaled(kFrameBytes),
          .queued_event_bytes = scaled(kEventBytes)};
}

}  // namespace

const ClientLimits& clientLimits() {
  static const ClientLimits kLimits = limitsWithin(memoryLimit() / 4, descriptorLimit());
  return kLimits;
}

size_t descriptorLimit() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  return files.rlim_cur;
}

}  // namespace flockd
