#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "common/json_fwd.h"
#include "protocol/client.h"
#include "viewer/feed/notices.h"

namespace flockd::viewer {

// Sends commands to a daemon asynchronously, so that the window never waits.
class Channel {
 public:
  using Refusal = std::function<void(const std::string& message)>;
  static void ignore(const std::string& /*message*/) {}

  struct Handlers {
    std::function<void(const Json& reply)> done = {};
    Refusal refused = {};  // without one, the daemon's error is shown

    // Of the commands in one slot, one is under way and only the newest waits. So a drag costs
    // the daemon no more than it can keep up with, and ends where the user let go.
    std::string slot = {};
  };

  Channel(const Address& control, Notices& notices);
  ~Channel();

  void send(const Json& command, Handlers handlers);
  bool isBusy(const std::string& slot) const;
  bool isIdle() const { return under_way_.empty(); }

  // Calls the handlers of the replies that have come. Throws ConnectionError, and then every
  // waiting command is dropped.
  void poll();

 private:
  struct Request;

  void handle(const Handlers& handlers, const Json& reply);

  Client client_;
  Notices& notices_;
  std::deque<Handlers> under_way_;
  std::map<std::string, std::unique_ptr<Request>> next_in_slot_;
};

}  // namespace flockd::viewer
