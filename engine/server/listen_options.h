#pragma once

#include <string>

namespace flockd {

struct ListenOptions {
  std::string control;
  int stream_port = 0, events_port = 0;  // over TCP; 0 for any free one
  std::string keys;                      // a key folder; empty for no authentication
};

}  // namespace flockd
