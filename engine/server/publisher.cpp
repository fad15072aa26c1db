#include "engine/server/publisher.h"

#include "common/json.h"
#include "common/message.h"
#include "engine/control/run.h"
#include "engine/server/commands.h"
#include "engine/server/state_encoder.h"
#include "protocol/snapshot.h"
#include "protocol/subscriber.h"
#include "protocol/view/topic.h"

namespace flockd {
namespace {

constexpr std::chrono::milliseconds kShortestGap{12};
constexpr std::chrono::milliseconds kRepeatAfter{500};
constexpr std::chrono::milliseconds kTimeForRegions{5};
constexpr std::chrono::milliseconds kWorthWaitingFor{50};
constexpr size_t kLongestCommandShown = 4096;

// A frame of so many agents costs a tenth of a step, and a viewer glides from one to the next.
constexpr std::chrono::milliseconds kShortestGapWhenHuge{40};
bool isHuge(const Run& run) { return run.world().count() > 500'000; }

bool isRegion(const std::string& topic) {
  return topic.starts_with("view ") && topic.ends_with(';');
}

}  // namespace

void Publisher::Audience::update(const std::function<void(const std::string&)>& joined) {
  constexpr int kMostAtOnce = 1000;
  for (int i = 0; i < kMostAtOnce; ++i) {
    const Parts parts = receiveParts(socket);
    if (parts.empty()) return;
    // A first byte of 1 is any subscriber's arrival, and 0 the last one's leaving.
    const std::string notice = parts[0].to_string();
    if (notice.starts_with('\0')) topics.erase(notice.substr(1));
    if (!notice.starts_with('\1')) continue;
    const std::string topic = notice.substr(1);
    const bool is_plain = topic == kWholeViewTopic || kStateTopic.starts_with(topic);
    if (topics.size() < kMaxTopics || is_plain) joined(*topics.insert(topic).first);
  }
}

bool Publisher::Audience::wants(std::string_view topic) const {
  for (size_t length = 0; length <= topic.size(); ++length) {
    if (topics.contains(topic.substr(0, length))) return true;
  }
  return false;
}

void Publisher::Audience::send(std::string_view topic, zmq::message_t payload) {
  Parts parts;
  parts.emplace_back(topic);
  parts.push_back(std::move(payload));
  sendParts(socket, parts);
}

Publisher::Publisher(zmq::socket_t& stream, zmq::socket_t& events)
    : stream_{stream}, events_{events} {}

void Publisher::afterStep(const Run& run, double rate) {
  listen();
  sendState(run);
  views_stale_ = true;
  every_tick_ = rate > 0 && rate <= kFastestShown && !isHuge(run);
  if (every_tick_) sendViews(run, /*paused=*/false);
  if (events_.topics.empty()) return;
  for (const Json& event : run.events()) sendEvent(event);
}

void Publisher::afterCommand(const Run& run, const Json& command, bool changed_world) {
  listen();
  views_stale_ = true;
  state_stale_ |= changed_world;
  if (!events_.wants("command")) return;
  const std::string text = encodeMessage(command)[0];
  const Json shown = text.size() <= kLongestCommandShown
                         ? parseJson(text)
                         : Json{{"cmd", command.at("cmd")}, {"bytes", text.size()}};
  sendEvent({{"event", "command"}, {"tick", run.world().tick()}, {"command", shown}});
}

void Publisher::listen() {
  const Clock::time_point now = Clock::now();
  if (now - listened_ < std::chrono::milliseconds(1)) return;
  listened_ = now;
  events_.update([](const std::string& /*topic*/) {});
  stream_.update([&](const std::string& topic) {
    (kStateTopic.starts_with(topic) ? state_stale_ : views_stale_) = true;
  });
}

void Publisher::publishDue(const Run& run, bool paused, Clock::time_point next_step) {
  listen();
  const Clock::time_point now = Clock::now();
  const auto gap = isHuge(run) ? kShortestGapWhenHuge : kShortestGap;
  const auto is_due = [&](bool stale, Clock::time_point sent) {
    return now - sent > (stale ? gap : kRepeatAfter);
  };
  const bool tick_is_near = next_step < now + kWorthWaitingFor;
  if (!tick_is_near && is_due(state_stale_, state_sent_)) sendState(run);
  const bool tick_brings_views = tick_is_near && every_tick_ && !paused;
  if (!tick_brings_views && is_due(views_stale_, views_sent_)) sendViews(run, paused);
}

void Publisher::sendState(const Run& run) {
  if (stream_.wants(kStateTopic) && run.world().count() <= kMaxAgentsInState) {
    stream_.send(kStateTopic, partOwning(encodeState(run.world())));
  }
  state_stale_ = false;
  state_sent_ = Clock::now();
}

// Zoomed views take turns within a fixed time, so that no number of them can hold the run up.
void Publisher::sendViews(const Run& run, bool paused) {
  if (stream_.topics.contains(kWholeViewTopic)) sendView(run, kWholeViewTopic, paused);
  views_stale_ = false;
  const Clock::time_point deadline = Clock::now() + kTimeForRegions;
  auto topic = stream_.topics.upper_bound(last_region_);
  for (size_t i = 0; i < stream_.topics.size() && Clock::now() < deadline; ++i, ++topic) {
    if (topic == stream_.topics.end()) topic = stream_.topics.begin();
    if (isRegion(*topic)) sendView(run, last_region_ = *topic, paused);
  }
  views_sent_ = Clock::now();
}

void Publisher::sendView(const Run& run, std::string_view topic, bool paused) {
  const std::span<const uint8_t> frame = encoder_.encode(run, topic, paused);
  if (!frame.empty()) stream_.send(topic, zmq::message_t(frame.data(), frame.size()));
}

void Publisher::sendEvent(const Json& event) {
  const auto& kind = event.at("event").get_ref<const std::string&>();
  if (events_.wants(kind)) events_.send(kind, zmq::message_t(toText(event)));
}

}  // namespace flockd
