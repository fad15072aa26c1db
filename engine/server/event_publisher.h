#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "common/json_fwd.h"
#include "engine/server/subscriber_set.h"

namespace flockd {

class Run;

// Sends events, and counts them whether they are sent or not. A subscriber to the kind `tally`
// gets the counts when it joins and after a loss, and so can tell how many it has missed.
class EventPublisher {
 public:
  explicit EventPublisher(zmq::socket_t& socket);

  // Updates the subscriptions, and sends a tally if one is due.
  void update(const Run& run);

  void afterStep(const Run& run);
  void afterCommand(const Run& run, const Json& command);

 private:
  void publish(const Json& event);
  void skip(std::string_view kind, uint64_t count);

  SubscriberSet subscribers_;
  std::map<std::string, uint64_t, std::less<>> counts_;
  bool is_tally_due_ = false;
};

}  // namespace flockd
