#include "viewer/feed/live_feed.h"

#include <algorithm>
#include <utility>

#include "common/json.h"
#include "protocol/view/topic.h"

namespace flockd::viewer {
namespace {

constexpr double kStatusPeriod = 0.2, kMetricsPeriod = 0.2, kInspectionPeriod = 1.0 / 30;
constexpr double kStalledAfterSeconds = 2;

// Measuring delays the run, so the viewer waits for the time of this many steps between requests.
constexpr double kStepsBetweenMetrics = 100, kStepsBetweenInspections = 5;

}  // namespace

LiveFeed::LiveFeed(const Address& control, WatchedRun& watched)
    : control_(control),
      watched_(watched),
      status_channel_(control, watched.notices),
      query_channel_(control, watched.notices),
      commands_(control, watched.notices) {
  watched_.source = control.endpoint;
}

void LiveFeed::update(FeedRequest& request) {
  const double now = secondsNow();
  pollChannels();
  askStatus(now);
  watched_.stalled = now > status_due_ + kStalledAfterSeconds;
  if (!stream_) return;

  stream_->setTopic(request.topic);
  if (const std::optional<StreamMessage> delivery = stream_->take()) {
    const std::chrono::duration<double> arrived = delivery->arrived.time_since_epoch();
    watched_.takeFrame(delivery->bytes(), arrived.count());
  }
  if (!watched_.frame) return;
  askScene();
  askInspection(request, now);
  if (request.metrics) askMetrics(now);
}

void LiveFeed::pollChannels() {
  for (Channel* channel : {&status_channel_, &query_channel_, &commands_}) {
    try {
      channel->poll();
    } catch (const ConnectionError& error) {
      if (watched_.link == WatchedRun::Link::kLive) watched_.link = WatchedRun::Link::kLost;
      watched_.error_message = error.what();
      stream_.reset();
    }
  }
}

void LiveFeed::askStatus(double now) {
  if (now < status_due_ || !status_channel_.isIdle()) return;
  status_due_ = now + kStatusPeriod;
  status_channel_.send({{"cmd", "status"}},
                       {.done = [this](const Json& status) { takeStatus(status); }});
}

void LiveFeed::takeStatus(const Json& status) {
  const std::string daemon = toText(status.at("instance"));
  if (!stream_ || daemon != daemon_) {
    stream_ = std::make_unique<NewestSubscriber>(besideControl(control_, status.at("stream")),
                                                 std::string(kWholeViewTopic));
    daemon_ = daemon;
    scene_revision_.reset();
    measured_.reset();
    watched_.link = WatchedRun::Link::kLive;
    watched_.frame.reset();
    watched_.series.clear();
    watched_.error_message.clear();
    query_channel_.send({{"cmd", "describe"}}, {.done = [this](const Json& reply) {
                          watched_.catalogue = readCatalogue(reply);
                        }});
  }
  watched_.tick_rate = status.at("tick_rate");
  watched_.target_rate = status.at("rate");
  watched_.step_ms = status.at("recent_step_ms");
  watched_.earliest_tick = status.value("earliest_tick", uint64_t{0});
  watched_.latest_tick = status.value("latest_tick", uint64_t{0});
  watched_.undo = status.value("undo", "");
  watched_.redo = status.value("redo", "");
  watched_.watch_only = status.at("watch_only");
  if (watched_.frame && !watched_.paused)
    watched_.series[kStepTimeSeries].of_world.add(watched_.frame->time, watched_.step_ms, false);
}

void LiveFeed::askScene() {
  if (scene_revision_ == watched_.frame->revision) return;
  scene_revision_ = watched_.frame->revision;
  query_channel_.send({{"cmd", "get"}},
                      {.done = [this](const Json& reply) { watched_.takeScene(readScene(reply)); },
                       .slot = "scene"});
}

void LiveFeed::askMetrics(double now) {
  const std::array state{watched_.frame->tick, watched_.frame->count, watched_.scene_version};
  const double pause = std::max(kMetricsPeriod, kStepsBetweenMetrics * watched_.step_ms / 1000);
  if (now < measured_at_ + pause || measured_ == state) return;
  if (query_channel_.isBusy("metrics")) return;
  measured_ = state;
  const auto take = [this](const Json& reply) {
    measured_at_ = secondsNow();
    watched_.takeMetrics(reply);
  };
  query_channel_.send({{"cmd", "metrics"}, {"species", watched_.scene.species.size() > 1}},
                      {.done = take, .refused = Channel::ignore, .slot = "metrics"});
}

void LiveFeed::askInspection(FeedRequest& request, double now) {
  if (const auto missing = std::exchange(missing_agent_, {}); missing && missing == request.agent) {
    watched_.notices.tell("agent " + std::to_string(*missing) + " has left the world");
    request.agent.reset();
  }
  if (watched_.inspection && watched_.inspection->id != request.agent) watched_.inspection.reset();
  if (!request.agent || now < inspection_due_ || query_channel_.isBusy("inspect")) return;
  inspection_due_ =
      now + std::max(kInspectionPeriod, kStepsBetweenInspections * watched_.step_ms / 1000);
  const uint32_t id = *request.agent;
  query_channel_.send({{"cmd", "inspect"}, {"agent_id", id}},
                      {.done =
                           [this, id](const Json& reply) {
                             watched_.inspection = readInspection(id, reply, watched_.scene.origin);
                           },
                       .refused = [this, id](const std::string&) { missing_agent_ = id; },
                       .slot = "inspect"});
}

}  // namespace flockd::viewer
