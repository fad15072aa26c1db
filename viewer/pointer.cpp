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

  // In a flat world, a drag from a free place draws a wall. With Shift it gives a disc its size.
  if (drag_->button == Button::kLeft && drag_->tool == Tool::kObstacle && drag_->kind.empty() &&
      !drag_->shift && !session_.camera.hasDepth())
    sketch_.press(drag_->tool = Tool::kWall, drag_->from, /*is_free=*/false);

  const Camera& camera = session_.camera;
  if (drag_->button != Button::kLeft || drag_->tool == Tool::kInspect) {
    session_.dragCamera(by, drag_->shift);
  } else if (drag_->bite && session_.remote()) {
    biteWalls(*drag_, to - by, *session_.remote());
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
  if (button == Button::kLeft)
    draws(drag.tool) ? sketch_.release(at_, drag.moved) : finishTool(drag, *remote);
  if (button == Button::kRight && !drag.moved && !sketch_.cancel())
    remote->addObstacle(ballOf(at_, kObstacleRadius));
}

bool Pointer::cancel() {
  if (drag_ && draws(drag_->tool)) drag_.reset();
  return sketch_.cancel();
}

void Pointer::scroll(float notches) {
  const bool centered = session_.followed && session_.camera_follows;
  session_.zoomCamera(centered ? session_.camera.viewport().center() : at_,
                      std::pow(kZoomPerNotch, notches));
}

void Pointer::hold() {
  if (!drag_ && session_.tool != Tool::kPolygon) sketch_.cancel();
  RemoteControl* remote = session_.remote();
  if (!drag_ || drag_->button != Button::kLeft || !remote) return;
  Drag& drag = *drag_;
  drag.held = drag.moved || secondsNow() - drag.since > kHoldSeconds;
  if (drag.tool == Tool::kAttract || (drag.tool == Tool::kAdd && drag.held)) {
    remote->holdAttractor(place(), 1, lengthOf(kAttractReach));
  } else if (drag.tool == Tool::kRepel) {
    remote->holdAttractor(place(), -1, lengthOf(kRepelReach));
  } else if (drag.tool == Tool::kErase && drag.moved && !drag.bite) {
    eraseAgents(drag, *remote);
  } else if (drag.tool == Tool::kFood && length(at_ - drag.last_drop) > kFoodSpacing) {
    drag.last_drop = at_;
    remote->dropFood(place());
  }
}

std::optional<Pointer::Outline> Pointer::outline() const {
  if (!session_.remote()) return std::nullopt;
  if (session_.tool == Tool::kErase && draft().shapes.empty()) return Outline{at_, kEraserRadius};
  if (session_.tool == Tool::kGoal) return Outline{at_, kGoalRadius};
  if (session_.tool != Tool::kObstacle) return std::nullopt;
  if (!drag_)
    return hitTest(at_, /*movable_only=*/true).thing ? std::nullopt
                                                     : std::optional(Outline{at_, kObstacleRadius});
  if (drag_->button != Button::kLeft || !drag_->kind.empty() || draws(drag_->tool))
    return std::nullopt;
  return Outline{drag_->from, obstacleRadius(*drag_)};
}

Draft Pointer::draft() const {
  const Tool tool = drag_ ? drag_->tool : session_.tool;
  if (!session_.remote()) return {};
  if (draws(tool)) return sketch_.draft(tool, at_);
  if (tool != Tool::kErase || (drag_ && drag_->moved && !drag_->bite)) return {};
  if (const std::optional<Box> bite = wallBiteAt(session_, place()))
    return {{{.kind = Shape::Kind::kBox, .box = *bite}}, palette::kRed};
  const HitTarget hit = hitTest(at_, /*movable_only=*/false);
  return hit.thing && !(drag_ && drag_->bite) ? Draft{{hit.thing->shape}, palette::kRed} : Draft{};
}

Pointer::HitTarget Pointer::hitTest(Pixel at, bool movable_only) const {
  const Scene& scene = session_.watched.scene;
  for (const auto& [kind, things] : {std::pair{"obstacle", &scene.obstacles},
                                     {"goal", &scene.goals},
                                     {"source", &scene.sources},
                                     {"gauge", &scene.gauges},
                                     {"zone", &scene.zones}}) {
    if (movable_only && things == &scene.gauges) break;
    if (const SceneThing* thing = pickThing(*things, session_.camera, at)) return {kind, thing};
  }
  return {};
}

// Along the whole way that the pointer has come, however fast it was.
void Pointer::biteWalls(Drag& drag, Pixel from, RemoteControl& remote) const {
  const int stops = static_cast<int>(length(at_ - from) / kClickSlack) + 1;
  for (int stop = 1; stop <= stops && drag.bite; ++stop) {
    const Vec3 point =
        session_.camera.unproject(from + (at_ - from) * (float(stop) / float(stops)));
    const std::optional<Box> bite = wallBiteAt(session_, point);
    if (!bite || closestPoint(*drag.bite, point) == point) continue;
    remote.cutWalls(*bite, Channel::ignore);  // the scene may still show a wall that has gone
    drag.bite = bite;
  }
}

void Pointer::beginTool(Drag& drag) {
  if (draws(drag.tool)) sketch_.press(drag.tool, at_, drag.shift);
  if (drag.tool == Tool::kFood) session_.remote()->dropFood(place());
  if (drag.tool == Tool::kErase) drag.bite = wallBiteAt(session_, place());
  if (drag.bite) session_.remote()->cutWalls(*drag.bite);
  if (drag.tool != Tool::kObstacle) return;
  if (const HitTarget hit = hitTest(at_, /*movable_only=*/true); hit.thing) {
    drag.kind = hit.kind;
    drag.id = hit.thing->id;
    drag.center = middleOf(boundsOf(hit.thing->shape));
  }
}

void Pointer::finishTool(Drag& drag, RemoteControl& remote) const {
  const std::string& species = session_.chosenSpecies().name;
  if (drag.tool == Tool::kAdd && !drag.held && !drag.moved) {
    remote.spawn(species, place(), drag.shift ? kAgentsWithShift : 1);
  } else if (drag.tool == Tool::kObstacle && drag.kind.empty()) {
    remote.addObstacle(ballOf(drag.from, obstacleRadius(drag)));
  } else if (drag.tool == Tool::kPredator) {
    remote.releasePredator(place());
  } else if (drag.tool == Tool::kGoal) {
    remote.setGoal(species, ballOf(at_, kGoalRadius));
  } else if (drag.tool == Tool::kErase && !drag.bite) {
    const HitTarget hit = drag.moved ? HitTarget{} : hitTest(at_, /*movable_only=*/false);
    hit.thing ? remote.removeThing(hit.kind, *hit.thing) : eraseAgents(drag, remote);
  }
}

void Pointer::inspect() {
  if (!session_.watched.isReady()) return;
  const Mark* mark = pickMark(session_.marks, at_, kPickReach);
  session_.followed = mark ? session_.moment().idOf(*mark) : std::nullopt;
  session_.camera_follows = true;
  if (session_.followed) session_.tracks_flock = false;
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
