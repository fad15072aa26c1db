#include "engine/server/publisher.h"

#include "engine/control/run.h"
#include "engine/server/client_limits.h"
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

// A frame of a huge flock costs a tenth of a step, so fewer are sent. Viewers interpolate between
// them.
constexpr std::chrono::milliseconds kShortestGapWhenHuge{40};
bool isHuge(const Run& run) { return run.world().count() > 500'000; }

bool isRegion(const std::string& topic) {
  return topic.starts_with("view ") && topic.ends_with(';');
}

template <class Work>
void unlessOutOfMemory(Work work) {
  try {
    work();
  } catch (const std::bad_alloc&) {
    return;  // the message is missed, and the next one may fit
  }
}

}  // namespace

Publisher::Publisher(zmq::socket_t& stream, zmq::socket_t& events)
    : stream_(stream, clientLimits().queued_frame_bytes,
              [this](const std::string& topic) {
                (kStateTopic.starts_with(topic) ? state_stale_ : views_stale_) = true;
              }),
      events_(events) {}

void Publisher::afterStep(const Run& run, double rate) {
  updateSubscriptions(run);
  sendState(run);
  views_stale_ = true;
  every_tick_ = rate > 0 && rate <= kFastestShown && !isHuge(run);
  if (every_tick_) sendViews(run, /*paused=*/false);
  unlessOutOfMemory([&] { events_.afterStep(run); });
}

void Publisher::afterCommand(const Run& run, const Json& command, bool changed_world) {
  updateSubscriptions(run);
  views_stale_ = true;
  state_stale_ |= changed_world;
  events_.afterCommand(run, command);
}

void Publisher::updateSubscriptions(const Run& run) {
  const Clock::time_point now = Clock::now();
  if (now - subscriptions_updated_ < std::chrono::milliseconds(1)) return;
  subscriptions_updated_ = now;
  unlessOutOfMemory([&] { events_.update(run); });
  unlessOutOfMemory([&] { stream_.update(); });
}

void Publisher::publishDue(const Run& run, bool paused, Clock::time_point next_step) {
  updateSubscriptions(run);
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
  if (stream_.wants(kStateTopic) && fitsInState(run.world())) {
    unlessOutOfMemory([&] {
      if (!stream_.makeRoom(kStateTopic, stateBytes(run.world()))) return;
      stream_.send(kStateTopic, encodeState(run.world()));
    });
  }
  state_stale_ = false;
  state_sent_ = Clock::now();
}

// Zoomed views take turns within a fixed time, so that no number of them can hold the run up.
void Publisher::sendViews(const Run& run, bool paused) {
  const SubscriberSet::Topics& topics = stream_.topics();
  if (topics.contains(kWholeViewTopic)) sendView(run, kWholeViewTopic, paused);
  views_stale_ = false;
  const Clock::time_point deadline = Clock::now() + kTimeForRegions;
  for (size_t i = 0; i < topics.size() && Clock::now() < deadline; ++i) {
    const auto next = topics.upper_bound(last_topic_);
    unlessOutOfMemory([&] { last_topic_ = (next == topics.end() ? topics.begin() : next)->first; });
    if (isRegion(last_topic_)) sendView(run, last_topic_, paused);
  }
  views_sent_ = Clock::now();
}

void Publisher::sendView(const Run& run, std::string_view topic, bool paused) {
  try {
    if (!encoder_) encoder_.emplace();
    const std::span<const uint8_t> frame = encoder_->encode(run, topic, paused);
    if (!frame.empty()) stream_.send(topic, std::vector(frame.begin(), frame.end()));
  } catch (const std::bad_alloc&) {
    encoder_.reset();  // it is left half way through a frame, and the step may need its memory
  }
}

}  // namespace flockd
