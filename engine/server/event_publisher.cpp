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

// A lower bound on the memory that a queued event takes.
constexpr size_t kBytesPerEvent = 384;

Json commandEvent(const Run& run, const Json& command) {
  const std::string text = encodeMessage(command)[0];
  const Json shown = text.size() <= kLongestCommandShown
                         ? parseJson(text, kMaxWrittenJsonDepth)
                         : Json{{"cmd", command.at("cmd")}, {"bytes", text.size()}};
  return {{"event", "command"}, {"tick", run.world().tick()}, {"command", shown}};
}

}  // namespace

EventPublisher::EventPublisher(zmq::socket_t& socket)
    : subscribers_(socket, clientLimits().queued_event_bytes,
                   [this](const std::string& topic) { is_tally_due_ |= topic == kTallyKind; }),
      // All counters are created now, so that counting allocates nothing.
      counts_{{"arrived", 0},        {"caught", 0},        {"collided", 0}, {"command", 0},
              {"command_failed", 0}, {"formula_fault", 0}, {"monitor", 0}} {}

void EventPublisher::update(const Run& run) {
  subscribers_.update();
  // A tally is sent only if a client has subscribed to it by name.
  if (!is_tally_due_ || !subscribers_.topics().contains(kTallyKind)) return;
  const Json tally = {{"event", kTallyKind}, {"tick", run.world().tick()}, {"counts", counts_}};
  is_tally_due_ = false;
  if (!subscribers_.send(kTallyKind, toText(tally))) is_tally_due_ = true;
}

void EventPublisher::afterStep(const Run& run) {
  const AgentEvents& events = run.agentEvents();
  const bool is_wanted = std::ranges::any_of(
      Event::kNames, [&](std::string_view kind) { return subscribers_.wants(kind); });
  // More events than this could not be queued, so no time is spent on describing them.
  const size_t most = is_wanted ? clientLimits().queued_event_bytes / kBytesPerEvent : 0;
  std::span<const Event> left = events.list();
  try {
    for (size_t sent = 0; !left.empty() && sent < most; ++sent, left = left.subspan(1))
      publish(events.describe(left.front()));
  } catch (const std::bad_alloc&) {
    is_tally_due_ = true;
  }
  for (size_t kind = 0; kind < Event::kNames.size(); ++kind)
    skip(Event::kNames[kind], std::ranges::count(left, Event::Kind(kind), &Event::kind));
  for (const Json& event : run.ownEvents()) publish(event);
}

void EventPublisher::afterCommand(const Run& run, const Json& command) {
  try {
    if (subscribers_.wants("command")) return publish(commandEvent(run, command));
  } catch (const std::bad_alloc&) {
    is_tally_due_ = true;
  }
  skip("command", 1);
}

void EventPublisher::publish(const Json& event) {
  const auto& kind = event.at("event").get_ref<const std::string&>();
  ++counts_[kind];
  try {
    if (subscribers_.wants(kind) && !subscribers_.send(kind, toText(event))) is_tally_due_ = true;
  } catch (const std::bad_alloc&) {
    is_tally_due_ = true;
  }
}

void EventPublisher::skip(std::string_view kind, uint64_t count) {
  if (count == 0) return;
  counts_.find(kind)->second += count;
  is_tally_due_ |= subscribers_.wants(kind);
}

}  // namespace flockd
