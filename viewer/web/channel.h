#pragma once

#include <functional>
#include <optional>

#include "protocol/client.h"
#include "viewer/web/message.h"

namespace flockd::web {

// Sends the daemon one command at a time, and never waits. It connects when it is first used.
class Channel {
 public:
  using Handler = std::function<void(Json reply)>;

  // After a command it rests for `rest` times as long as that took.
  explicit Channel(Address control, Timeouts timeouts = {}, int rest = 0);

  bool isReady() const { return !handler_ && Clock::now() >= ready_at_; }

  // poll() hands on the reply. If the daemon is away, that is a refusal with the code "away".
  void send(const Json& command, Handler handler);
  void poll();

 private:
  Address control_;
  Timeouts timeouts_;
  int rest_;
  std::optional<Client> client_;
  Handler handler_;
  Clock::time_point sent_at_, ready_at_;
};

}  // namespace flockd::web
