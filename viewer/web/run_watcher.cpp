#include "viewer/web/run_watcher.h"

#include <utility>

#include "common/floor_plan.h"
#include "common/json.h"
#include "common/limits.h"
#include "common/log.h"

namespace flockd::web {
namespace {

using namespace std::chrono_literals;

constexpr auto kStatusPeriod = 500ms, kScenePeriod = 100ms, kMetricsPeriod = 250ms;
constexpr Timeouts kStatusTimeouts{.connect = 2s, .silence = 5s};

// Questions delay the run, so they get a small share of its time.
constexpr int kRestAfterQuestion = 4;
constexpr double kStepsBetweenMetrics = 100;

// The walls of a floor plan as polygons, measured from the origin, so that a page needs no parser.
Json wallsOf(const Json& floor_plan) {
  if (floor_plan.is_null()) return nullptr;
  Json walls = Json::array();
  for (const Shape& wall : parseFloorPlan(floor_plan.at("wkt").get<std::string>()).walls) {
    Json& points = walls.emplace_back();
    for (const Vec3 point : wall.points) points.push_back(Json::array({point.x, point.y}));
  }
  return walls;
}

}  // namespace

RunWatcher::RunWatcher(const Address& control)
    : control_(control),
      status_channel_(control, kStatusTimeouts),
      scene_channel_(control, {}, kRestAfterQuestion),
      metrics_channel_(control, {}, kRestAfterQuestion) {}

void RunWatcher::poll(const std::set<std::string>& topics) {
  if (status_channel_.isReady() && Clock::now() >= status_due_) {
    status_due_ = Clock::now() + kStatusPeriod;
    status_channel_.send({{"cmd", "status"}}, [this](const Json& reply) { takeStatus(reply); });
  }
  try {
    for (Channel* channel : {&status_channel_, &scene_channel_, &metrics_channel_}) channel->poll();
    if (!feed_) return;
    feed_->poll(topics);
    if (!topics.empty()) askWhatIsDue();
  } catch (const std::exception& error) {
    loseDaemon(std::string("cannot follow the daemon: ") + error.what());
  }
}

void RunWatcher::askWhatIsDue() {
  const Clock::time_point now = Clock::now();
  if (scene_channel_.isReady() && !news_[kDescription]) {
    ask(scene_channel_, {{"cmd", "describe"}}, &RunWatcher::takeDescription);
  } else if (scene_channel_.isReady() && now >= scene_due_ &&
             scene_revision_ != feed_->revision()) {
    scene_revision_ = feed_->revision();
    ask(scene_channel_, {{"cmd", "get"}}, &RunWatcher::takeScenario);
  } else if (metrics_channel_.isReady() && now >= metrics_due_ && news_[kScene] &&
             measured_tick_ != feed_->tick()) {
    measured_tick_ = feed_->tick();
    ask(metrics_channel_, {{"cmd", "metrics"}, {"species", false}}, &RunWatcher::takeMetrics);
  }
}

void RunWatcher::ask(Channel& channel, const Json& question, void (RunWatcher::*take)(Json reply)) {
  channel.send(question, [this, take](Json reply) {
    if (reply.at("ok") == true) return (this->*take)(std::move(reply));
    scene_revision_ = measured_tick_ = std::nullopt;  // so it is asked again
  });
}

void RunWatcher::takeStatus(const Json& status) {
  if (status.at("ok") == false) return loseDaemon(status.at("error").at("message"));
  if (const std::string instance = status.at("instance"); !feed_ || instance != instance_) {
    feed_.emplace(besideControl(control_, status.at("stream")));
    if (std::exchange(instance_, instance) != instance)
      logInfo("showing the daemon at " + control_.endpoint);
    complaint_.clear();
    news_ = {};
    ground_source_.clear();
    scene_revision_ = measured_tick_ = std::nullopt;
  }
  step_ms_ = status.value("recent_step_ms", 0.0);
  Json news{{"live", true}, {"gateway_memory_bytes", residentBytes()}};
  for (const char* name : {"instance", "tick_rate", "watch_only", "pause_reason"}) {
    if (status.contains(name)) news[name] = status[name];
  }
  news_[kStatus] = jsonMessage("status", news);  // even if unchanged, as a sign of life
}

void RunWatcher::loseDaemon(const std::string& why) {
  if (std::exchange(complaint_, why) != why) logWarning(why);
  feed_.reset();
  news_ = {};
  news_[kStatus] = jsonMessage("status", {{"live", false}});
}

void RunWatcher::takeDescription(Json reply) {
  open_.clear();
  for (const Json& command : reply.at("commands")) {
    if (command.value("open_to_watchers", false)) open_.insert(command.at("name"));
  }
  for (const char* unused : {"commands", "things", "limits"}) reply.erase(unused);
  announce(kDescription, jsonMessage("description", std::move(reply)));
}

// The ground may be large and seldom changes, so it travels apart. Food and attractors change all
// the time, and the frames have them.
void RunWatcher::takeScenario(Json reply) {
  scene_due_ = Clock::now() + kScenePeriod;
  measured_tick_.reset();  // a paused run may have changed at the same tick
  Json& scenario = reply.at("scenario");
  const Json map = std::move(scenario["map"]), plan = std::move(scenario["floor_plan"]);
  for (const char* unused : {"map", "floor_plan", "food", "attractors", "timeline"})
    scenario.erase(unused);
  if (std::string source = toText(map) + toText(plan); source != ground_source_) {
    ground_source_ = std::move(source);
    announce(kGround, jsonMessage("ground", {{"map", map}, {"walls", wallsOf(plan)}}));
  }
  const bool lists_species = reply.at("given").contains("species");
  announce(kScene, jsonMessage("scene", {{"scenario", std::move(scenario)},
                                         {"lists_species", lists_species}}));
}

void RunWatcher::takeMetrics(Json reply) {
  const std::chrono::milliseconds steps(std::llround(kStepsBetweenMetrics * step_ms_));
  metrics_due_ = Clock::now() + std::max(kMetricsPeriod, steps);
  announce(kMetrics,
           jsonMessage("metrics", {{"tick", reply.at("tick")}, {"metrics", reply.at("metrics")}}));
}

void RunWatcher::announce(NewsKind kind, Message message) {
  if (!news_[kind] || news_[kind]->bytes != message->bytes) news_[kind] = std::move(message);
}

}  // namespace flockd::web
