#pragma once

#include <string>
#include <thread>

#include "engine/server/listener.h"
#include "engine/server/request_router.h"
#include "engine/server/status_counters.h"

namespace flockd {

// Answers the control socket, and turns Ctrl-C and SIGTERM into `shutdown`. It never touches the
// world, so it answers however long a step takes.
class ControlThread {
 public:
  ControlThread(Listener& listener, Mailbox& mailbox, const StatusCounters& counters);
  ~ControlThread();

 private:
  void serve(int signals);
  void serveOnce(int signals);
  void acceptCommands();
  Json status(const Sender& sender) const;

  Listener& listener_;
  Mailbox& mailbox_;
  const StatusCounters& counters_;
  const std::string instance_;
  RequestRouter router_;
  std::thread thread_;
};

}  // namespace flockd
