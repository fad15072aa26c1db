#include "viewer/feed/live_feed.h"

#include <algorithm>
#include <utility>

#include "common/json.h"
#include "protocol/view/topic.h"

namespace flockd {
namespace {

constexpr double kStatusPeriod = 0.2, kMetricsPeriod = 0.2, kInspectionPeriod = 1.0 / 30;
constexpr double kStalledAfterSeconds = 2;

// Measuring holds up the run, so it is left alone for so many steps' time in between.
constexpr double kStepsBetweenMetrics = 100, kStepsBetweenInspections = 5;

}  // namespace

LiveFeed::LiveFeed(const Address& control, Watched& watched)
    : control_(control),
      watched_(watched),
      pulse_(control, watched.notices),
      questions_(control, watched.notices),
      commands_(control, watched.notices) {
  watched_.source = control.endpoint;
}

void LiveFeed::update(Interest& interest) {
  const double now = secondsNow();
  pollChannels();
  askStatus(now);
  watched_.stalled = now > status_due_ + kStalledAfterSeconds;
  if (!stream_) return;

  stream_->setTopic(interest.topic);
  if (const std::optional<Delivery> delivery = stream_->take()) {
    const std::chrono::duration<double> arrived = delivery->arrived.time_since_epoch();
    watched_.takeFrame(delivery->bytes(), arrived.count());
  }
  if (!watched_.frame) return;
  askScene();
  askInspection(interest, now);
  if (interest.metrics) askMetrics(now);
}

void LiveFeed::pollChannels() {
  for (Channel* channel : {&pulse_, &questions_, &commands_}) {
    try {
      channel->poll();
    } catch (const ConnectionError& error) {
      if (watched_.link == Watched::Link::kLive) watched_.link = Watched::Link::kLost;
      watched_.trouble = error.what();
      stream_.reset();
    }
  }
}

void LiveFeed::askStatus(double now) {
  if (now < status_due_ || !pulse_.isIdle()) return;
  status_due_ = now + kStatusPeriod;
  pulse_.send({{"cmd", "status"}}, {.done = [this](const Json& status) { takeStatus(status); }});
}

void LiveFeed::takeStatus(const Json& status) {
  const std::string daemon = toText(status.at("instance"));
  if (!stream_ || daemon != daemon_) {
    stream_ = std::make_unique<NewestSubscriber>(besideControl(control_, status.at("stream")),
                                                 std::string(kWholeViewTopic));
    daemon_ = daemon;
    scene_revision_ = measured_tick_ = std::nullopt;
    watched_.link = Watched::Link::kLive;
    watched_.frame.reset();
    watched_.series.clear();
    watched_.trouble.clear();
    questions_.send({{"cmd", "describe"}}, {.done = [this](const Json& reply) {
                      watched_.catalogue = readCatalogue(reply);
                    }});
  }
  watched_.tick_rate = status.at("tick_rate");
  watched_.target_rate = status.at("rate");
  watched_.step_ms = status.at("recent_step_ms");
  watched_.watch_only = status.at("watch_only");
  if (watched_.frame && !watched_.paused)
    watched_.series[kStepTimeSeries].of_world.add(watched_.step_ms);
}

void LiveFeed::askScene() {
  if (scene_revision_ == watched_.frame->revision) return;
  scene_revision_ = watched_.frame->revision;
  questions_.send({{"cmd", "get"}},
                  {.done = [this](const Json& reply) { watched_.takeScene(readScene(reply)); },
                   .slot = "scene"});
}

void LiveFeed::askMetrics(double now) {
  if (now < metrics_due_ || measured_tick_ == watched_.frame->tick) return;
  if (questions_.isBusy("metrics")) return;
  measured_tick_ = watched_.frame->tick;
  const auto take = [this](const Json& reply) {
    metrics_due_ =
        secondsNow() + std::max(kMetricsPeriod, kStepsBetweenMetrics * watched_.step_ms / 1000);
    watched_.takeMetrics(reply);
  };
  questions_.send({{"cmd", "metrics"}, {"species", watched_.scene.species.size() > 1}},
                  {.done = take, .refused = [] {}, .slot = "metrics"});
}

void LiveFeed::askInspection(Interest& interest, double now) {
  if (const auto missing = std::exchange(missing_agent_, {});
      missing && missing == interest.agent) {
    watched_.notices.tell("agent " + std::to_string(*missing) + " has left the world");
    interest.agent.reset();
  }
  if (watched_.inspection && watched_.inspection->id != interest.agent) watched_.inspection.reset();
  if (!interest.agent || now < inspection_due_ || questions_.isBusy("inspect")) return;
  inspection_due_ =
      now + std::max(kInspectionPeriod, kStepsBetweenInspections * watched_.step_ms / 1000);
  const uint32_t id = *interest.agent;
  questions_.send(
      {{"cmd", "inspect"}, {"agent_id", id}},
      {.done = [this, id](const Json& reply) { watched_.inspection = readInspection(id, reply); },
       .refused = [this, id] { missing_agent_ = id; },
       .slot = "inspect"});
}

}  // namespace flockd
