#pragma once

#include <deque>
#include <memory>

#include "viewer/web/channel.h"
#include "viewer/web/run_watcher.h"
#include "viewer/web/visitor.h"

namespace flockd::web {

// Passes the pages' commands on to the daemon, if their role allows, and brings the replies back.
class CommandRelay {
 public:
  CommandRelay(const Address& control, const RunWatcher& run);

  // Takes the visitor's next command, and gives true, unless there is none or it has to wait.
  bool serve(const std::shared_ptr<Visitor>& visitor);

  void poll();

 private:
  Json checkedCommand(const std::string& text, Role role) const;

  const RunWatcher& run_;
  std::deque<Channel> of_watchers_, of_controllers_;
};

}  // namespace flockd::web
