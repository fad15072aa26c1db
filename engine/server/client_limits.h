#pragma once

#include <cstddef>

namespace flockd {

// What clients can make the daemon hold. Together it fits a quarter of the process's memory.
struct ClientLimits {
  size_t connections;  // on the three sockets together
  size_t subscribers;  // fewer, so that they cannot lock commands out
  size_t json_bytes, message_bytes, waiting_bytes;
  size_t unread_bytes, unread_bytes_per_client;
  size_t queued_frame_bytes, queued_event_bytes;
};

const ClientLimits& clientLimits();

// How many descriptors the process may have open.
size_t descriptorLimit();

}  // namespace flockd
