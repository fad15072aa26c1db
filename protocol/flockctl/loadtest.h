#pragma once

#include <cstddef>
#include <string>

#include "protocol/client.h"

namespace flockd {

struct LoadOptions {
  size_t subscribers = 10;  // the slow and the frozen among them
  size_t slow = 0, frozen = 0;
  double commands_per_second = 100;
  double seconds = 10;
  std::string command;                // JSON; if empty, a `set` that leaves the value as it is
  std::string web_link, fingerprint;  // of a flockweb, if the subscribers are to be its pages

  size_t healthy() const { return subscribers - slow - frozen; }
};

// Loads a daemon with viewers and commands, and reports how it held up.
Json runLoadTest(const Address& control, Timeouts timeouts, const LoadOptions& options);

}  // namespace flockd
