#include "engine/server/event_publisher.h"

#include <algorithm>

#include "common/json.h"
#include "common/message.h"
#include "engine/control/run.h"
#include "engine/server/client_limits.h"
#include "protocol/missed_events.h"

namespace flockd {
namespace {

constexpr size_t kLongestCommandShown = 4096;

// No queued event takes less.
constexpr size_t kBytesPerEvent = 384;

Json commandEvent(const Run& run, const Json& command) {
  const std::string text = encodeMessage(command)[0];
  const Json shown = text.size() <= kLongestCommandShown
                         ? parseJson(text)
                         : Json{{"cmd", command.at("cmd")}, {"bytes", text.size()}};
  return {{"event", "command"}, {"tick", run.world().tick()}, {"command", shown}};
}

}  // namespace

EventPublisher::EventPublisher(zmq::socket_t& socket)
    : audience_(socket, clientLimits().queued_event_bytes,
                [this](const std::string& topic) { is_tally_due_ |= topic == kTallyKind; }),
      // Made now, so that counting needs no memory.
      counts_{
          {"arrived", 0}, {"caught", 0}, {"command", 0}, {"command_failed", 0}, {"monitor", 0}} {}

void EventPublisher::update(const Run& run) {
  audience_.update();
  // It is sent only if someone has asked for it by name.
  if (!is_tally_due_ || !audience_.topics().contains(kTallyKind)) return;
  const Json tally = {{"event", kTallyKind}, {"tick", run.world().tick()}, {"counts", counts_}};
  is_tally_due_ = false;
  if (!audience_.send(kTallyKind, toText(tally))) is_tally_due_ = true;
}

void EventPublisher::afterStep(const Run& run) {
  if (sendAgentEvents(run)) return;
  const std::vector<Event>& events = run.world().events();
  const uint64_t caught = std::ranges::count(events, Event::Kind::kCaught, &Event::kind);
  skip("caught", caught);
  skip("arrived", events.size() - caught);
  for (const Json& event : run.ownEvents()) publish(event);
}

// Sends the step's other events too. Returns false if it sent none.
bool EventPublisher::sendAgentEvents(const Run& run) {
  if (!audience_.wants("caught") && !audience_.wants("arrived")) return false;
  // They are all made at once, which takes more memory than queueing them.
  if (run.world().events().size() * kBytesPerEvent > clientLimits().queued_event_bytes)
    return false;
  Json events;
  try {
    events = run.events();
  } catch (const std::bad_alloc&) {
    return false;
  }
  for (Json& event : events) publish(Json(std::move(event)));
  return true;
}

void EventPublisher::afterCommand(const Run& run, const Json& command) {
  try {
    if (audience_.wants("command")) return publish(commandEvent(run, command));
  } catch (const std::bad_alloc&) {
    is_tally_due_ = true;
  }
  skip("command", 1);
}

void EventPublisher::publish(const Json& event) {
  const auto& kind = event.at("event").get_ref<const std::string&>();
  ++counts_[kind];
  try {
    if (audience_.wants(kind) && !audience_.send(kind, toText(event))) is_tally_due_ = true;
  } catch (const std::bad_alloc&) {
    is_tally_due_ = true;
  }
}

void EventPublisher::skip(std::string_view kind, uint64_t count) {
  if (count == 0) return;
  counts_.find(kind)->second += count;
  is_tally_due_ |= audience_.wants(kind);
}

}  // namespace flockd
