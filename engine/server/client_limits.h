#pragma once

#include <cstddef>

namespace flockd {

// Limits on the memory that clients can make the daemon use. Together they fit into a quarter of
// the process's memory.
struct ClientLimits {
  size_t connections;  // on the three sockets together
  size_t subscribers;  // fewer, so that some connections stay free for commands
  size_t json_bytes, message_bytes, waiting_bytes;
  size_t unread_bytes, unread_bytes_per_client;
  size_t queued_frame_bytes, queued_event_bytes;
};

const ClientLimits& clientLimits();

// How many descriptors the process may have open.
size_t descriptorLimit();

}  // namespace flockd
