#include "viewer/pointer.h"

#include <algorithm>
#include <utility>

#include "viewer/clock.h"
#include "viewer/model/picking.h"

namespace flockd::viewer {
namespace {

// In pixels, so that a tool suits any world and any zoom.
constexpr float kClickSlack = 5, kPickReach = 24, kEraserRadius = 24, kObstacleRadius = 32;
constexpr float kGoalRadius = 28, kAttractReach = 320, kRepelReach = 160, kFoodSpacing = 36;

constexpr double kHoldSeconds = 0.25;
constexpr double kZoomPerNotch = 1.2;
constexpr int kAgentsWithShift = 20;

}  // namespace

void Pointer::press(Button button, bool shift) {
  if (drag_ || !session_.watched.isReady()) return;
  const Tool tool = session_.remote() ? session_.tool : Tool::kInspect;
  drag_ = Drag{button, tool, shift, at_, at_, secondsNow()};
  if (button == Button::kLeft && session_.remote()) beginTool(*drag_);
}

void Pointer::move(Pixel to) {
  const Pixel by = to - std::exchange(at_, to);
  if (!drag_) return;
  drag_->moved = drag_->moved || length(to - drag_->from) > kClickSlack;
  if (!drag_->moved) return;

  const Camera& camera = session_.camera;
  if (drag_->button != Button::kLeft || drag_->tool == Tool::kInspect) {
    session_.dragCamera(by, drag_->shift);
  } else if (!drag_->kind.empty() && session_.remote()) {
    const Vec3 start = drag_->center;
    const Vec3 way = camera.unproject(to, start) - camera.unproject(drag_->from, start);
    session_.remote()->moveThing(drag_->kind, drag_->id, start + way);
  }
}

void Pointer::release(Button button) {
  if (!drag_ || drag_->button != button) return;
  Drag drag = *std::exchange(drag_, std::nullopt);
  if (button == Button::kLeft && drag.tool == Tool::kInspect && !drag.moved) inspect();
  RemoteControl* remote = session_.remote();
  if (!remote) return;
  remote->releaseAttractor();
  if (button == Button::kLeft) finishTool(drag, *remote);
  if (button == Button::kRight && !drag.moved) {
    remote->addObstacle(place(), lengthOf(kObstacleRadius));
  }
}

void Pointer::scroll(float notches) {
  Camera& camera = session_.camera;
  const bool centered = session_.followed && session_.camera_follows;
  camera.zoomAt(centered ? camera.viewport().center() : at_, std::pow(kZoomPerNotch, notches));
}

void Pointer::hold() {
  RemoteControl* remote = session_.remote();
  if (!drag_ || drag_->button != Button::kLeft || !remote) return;
  Drag& drag = *drag_;
  drag.held = drag.moved || secondsNow() - drag.since > kHoldSeconds;
  if (drag.tool == Tool::kAttract || (drag.tool == Tool::kAdd && drag.held)) {
    remote->holdAttractor(place(), 1, lengthOf(kAttractReach));
  } else if (drag.tool == Tool::kRepel) {
    remote->holdAttractor(place(), -1, lengthOf(kRepelReach));
  } else if (drag.tool == Tool::kErase && drag.moved) {
    eraseAgents(drag, *remote);
  } else if (drag.tool == Tool::kFood && length(at_ - drag.last_drop) > kFoodSpacing) {
    drag.last_drop = at_;
    remote->dropFood(place());
  }
}

std::optional<Pointer::Outline> Pointer::outline() const {
  if (!session_.remote()) return std::nullopt;
  if (session_.tool == Tool::kErase) return Outline{at_, kEraserRadius};
  if (session_.tool == Tool::kGoal) return Outline{at_, kGoalRadius};
  if (session_.tool != Tool::kObstacle) return std::nullopt;
  if (!drag_)
    return hitTest(at_).thing ? std::nullopt : std::optional(Outline{at_, kObstacleRadius});
  if (drag_->button != Button::kLeft || !drag_->kind.empty()) return std::nullopt;
  return Outline{drag_->from, obstacleRadius(*drag_)};
}

Pointer::HitTarget Pointer::hitTest(Pixel at) const {
  const Scene& scene = session_.watched.scene;
  for (const auto& [kind, things] : {std::pair{"obstacle", &scene.obstacles},
                                     {"goal", &scene.goals},
                                     {"source", &scene.sources}}) {
    if (const SceneThing* thing = pickThing(*things, session_.camera, at)) return {kind, thing};
  }
  return {};
}

void Pointer::beginTool(Drag& drag) {
  if (drag.tool == Tool::kFood) session_.remote()->dropFood(place());
  if (drag.tool != Tool::kObstacle) return;
  if (const HitTarget hit = hitTest(at_); hit.thing) {
    drag.kind = hit.kind;
    drag.id = hit.thing->id;
    drag.center = middleOf(boxAround(hit.thing->shape));
  }
}

void Pointer::finishTool(Drag& drag, RemoteControl& remote) const {
  const std::string& species = session_.chosenSpecies().name;
  if (drag.tool == Tool::kAdd && !drag.held && !drag.moved) {
    remote.spawn(species, place(), drag.shift ? kAgentsWithShift : 1);
  } else if (drag.tool == Tool::kObstacle && drag.kind.empty()) {
    remote.addObstacle(session_.camera.unproject(drag.from), lengthOf(obstacleRadius(drag)));
  } else if (drag.tool == Tool::kPredator) {
    remote.releasePredator(place());
  } else if (drag.tool == Tool::kGoal) {
    remote.setGoal(session_.chosenSpecies(), place(), lengthOf(kGoalRadius));
  } else if (drag.tool == Tool::kErase) {
    const HitTarget hit = drag.moved ? HitTarget{} : hitTest(at_);
    hit.thing ? remote.removeThing(hit.kind, *hit.thing) : eraseAgents(drag, remote);
  }
}

void Pointer::inspect() {
  if (!session_.watched.isReady()) return;
  const Mark* mark = pickMark(session_.marks, at_, kPickReach);
  session_.followed = mark ? session_.moment().idOf(*mark) : std::nullopt;
  session_.camera_follows = true;
  if (mark && !session_.followed) session_.watched.notices.tell("zoom in to pick an agent");
}

void Pointer::eraseAgents(Drag& drag, RemoteControl& remote) const {
  std::vector<uint32_t> ids;
  for (const Mark& mark : session_.marks) {
    if (length(mark.at - at_) > kEraserRadius) continue;
    const std::optional<uint32_t> id = session_.moment().idOf(mark);
    if (!id) return session_.watched.notices.tell("zoom in to erase agents");
    if (drag.erased.insert(*id).second) ids.push_back(*id);
  }
  if (!ids.empty()) remote.removeAgents(ids);
}

float Pointer::obstacleRadius(const Drag& drag) const {
  return drag.moved ? std::max(kClickSlack, length(at_ - drag.from)) : kObstacleRadius;
}

}  // namespace flockd::viewer
