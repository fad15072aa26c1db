#include "viewer/web/gateway.h"

#include <algorithm>
#include <vector>

#include "common/json.h"
#include "protocol/view/topic.h"
#include "viewer/web/command_relay.h"
#include "viewer/web/limits.h"

namespace flockd::web {

struct Gateway::State {
  State(const Address& control, std::string path)
      : run(control), relay(control, run), watch_path(std::move(path)) {}

  void dropThoseWhoLeft() {
    std::erase_if(visitors, [](const auto& visitor) { return visitor.use_count() == 1; });
  }

  void passFramesAndNews();
  void passCommands();

  RunWatcher run;
  CommandRelay relay;
  std::string watch_path;
  std::vector<std::shared_ptr<Visitor>> visitors;  // last come those whose command was just taken
};

void Gateway::State::passFramesAndNews() {
  const Vec3 world = run.feed() ? run.feed()->world() : Vec3{};
  std::set<std::string> topics;
  std::vector<const std::string*> topic_of;
  for (const auto& visitor : visitors) {
    const std::string& wanted = visitor->topicIn(world);
    const bool has_room = topics.size() < kMostRegions || topics.contains(wanted);
    topic_of.push_back(
        &*(has_room ? topics.insert(wanted) : topics.emplace(kWholeViewTopic)).first);
  }
  run.poll(topics);
  for (size_t i = 0; i < visitors.size(); ++i)
    visitors[i]->offer(run.news(), run.feed() ? run.feed()->newest(*topic_of[i]) : nullptr);
}

void Gateway::State::passCommands() {
  relay.poll();
  std::vector<std::shared_ptr<Visitor>> waiting, served;
  for (const auto& visitor : visitors) (relay.serve(visitor) ? served : waiting).push_back(visitor);
  waiting.insert(waiting.end(), served.begin(), served.end());
  visitors = std::move(waiting);
}

Gateway::Gateway(const Address& control, std::string watch_path)
    : state_(std::make_unique<State>(control, std::move(watch_path))) {}

Gateway::~Gateway() = default;

std::shared_ptr<Visitor> Gateway::join(Role role, std::function<void()> wake) {
  state_->dropThoseWhoLeft();
  const bool controls = role == Role::kControl;
  const size_t others = std::ranges::count(state_->visitors, role, &Visitor::role);
  if (others >= (controls ? kMostControllers : kMostWatchers)) return nullptr;
  const Json greeting{{"controls", controls}, {"watch_path", state_->watch_path}};
  return state_->visitors.emplace_back(
      std::make_shared<Visitor>(role, jsonMessage("hello", greeting), std::move(wake)));
}

std::chrono::milliseconds Gateway::poll() {
  state_->dropThoseWhoLeft();
  state_->passFramesAndNews();
  state_->passCommands();
  return std::chrono::milliseconds(state_->visitors.empty() ? 50 : 3);
}

}  // namespace flockd::web
