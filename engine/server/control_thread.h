#pragma once

#include <string>
#include <thread>

#include "engine/server/listener.h"
#include "engine/server/switchboard.h"
#include "engine/server/vitals.h"

namespace flockd {

// Answers the control socket, and turns Ctrl-C and SIGTERM into `shutdown`. It never touches the
// world, so it answers however long a step takes.
class ControlThread {
 public:
  ControlThread(Listener& listener, Mailbox& mailbox, const Vitals& vitals);
  ~ControlThread();

 private:
  void serve(int signals);
  void serveOnce(int signals);
  void acceptCommands();
  Json status(const Sender& asker) const;

  Listener& listener_;
  Mailbox& mailbox_;
  const Vitals& vitals_;
  const std::string instance_;
  Switchboard switchboard_;
  std::thread thread_;
};

}  // namespace flockd
