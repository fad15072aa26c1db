#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "protocol/address.h"
#include "viewer/web/access.h"
#include "viewer/web/visitor.h"

namespace flockd::web {

// Joins one daemon to any number of pages. It knows nothing of HTTP, and never waits.
class Gateway {
 public:
  Gateway(const Address& control, std::string watch_path);
  ~Gateway();

  // The visitor is served for as long as the caller keeps it. Null if there is no room for its
  // role.
  std::shared_ptr<Visitor> join(Role role, std::function<void()> wake);

  // Moves frames, news and commands on. Gives the time after which it should be called again.
  std::chrono::milliseconds poll();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace flockd::web
