#include "viewer/draw/flock_painter.h"

#include <algorithm>
#include <numbers>

namespace flockd::viewer {
namespace {

// A software renderer keeps its frame rate up to about so many triangles. Between the two counts
// the way of drawing stays as it was, so that it does not flicker.
constexpr size_t kMostShapes = 14'000, kFewestForDensity = 11'000;
constexpr size_t kMostTrailStrokes = 16'000, kMostArrows = 2'500, kMostShadows = 2'000;

// In a density image, a species with no more agents than this keeps its shapes.
constexpr size_t kMostOfRareSpecies = 200;

// Less motion than this many pixels is not worth a new picture.
constexpr double kLeastGlide = 0.2;

constexpr float kAfterglow = 0.88F;

// From an agent's centre to its tip, in units of the world: as large as leaves neighbours apart.
double halfLengthOf(const SceneSpecies& species, const Scene& scene) {
  const SceneSpecies& prey = species.chases ? scene.speciesAt(0) : species;
  const double size = std::min(0.16 * prey.perception_radius, 0.4 * prey.separation_radius);
  return species.chases ? 2.2 * size : size;
}

AgentShape lookOf(const SceneSpecies& species, const ViewFrame& frame) {
  return species.shape.value_or(species.isPerson()      ? AgentShape::kPerson
                                : lightOf(frame.states) ? AgentShape::kDrone
                                                        : AgentShape::kDart);
}

bool canStand(AgentShape look) {
  return look == AgentShape::kPerson || look == AgentShape::kCar || look == AgentShape::kBoat;
}

// A lamp with a glow. The drone that carries it is barely seen against the night.
void drawLight(const Mark& mark, float size, const Canvas& canvas) {
  const Sprites& sprites = canvas.sprites();
  sprites.draw(canvas.list(), AgentShape::kDrone, mark.at, {size, 0}, size,
               palette::kSolidEdge.faded(0.45F));
  const float brightness = float(std::max({mark.color.r, mark.color.g, mark.color.b})) / 255;
  sprites.drawDisc(canvas.list(), mark.at, 1.3F * size, mark.color.faded(0.16F * brightness));
  sprites.drawDisc(canvas.list(), mark.at, std::max(0.55F * size, 1.5F),
                   mark.color.faded(std::min(1.0F, 4 * brightness)));
}

// The span of a bird's wings, over its length. Each bird has a beat of its own.
float wingspanAt(double tick, uint32_t id) {
  return 1.05F + 0.2F * std::sin(static_cast<float>(
                            std::fmod(0.4 * tick + 2.4 * id, 2 * std::numbers::pi)));
}

// So that the forces stand out, and the neighbours from the rest.
void dimAllBut(const Inspection& agent, const InterpolatedFrame& moment, std::span<Mark> marks) {
  for (Mark& mark : marks) {
    const std::optional<uint32_t> id = moment.idOf(mark);
    if (!id || id == agent.id) continue;
    const bool is_neighbor = std::ranges::binary_search(agent.neighbors, *id);
    mark.color = mix(mark.color, palette::kGround, is_neighbor ? 0.3F : 0.6F);
  }
}

double glideSteps(const Session& session) {
  const ViewFrame& frame = *session.watched.frame;
  float speed = 0;
  for (const ViewGroup& group : frame.groups) speed = std::max(speed, group.top_speed);
  const double steps_a_tick = speed * frame.dt * session.camera.zoom() / kLeastGlide;
  return std::trunc(session.ticks_ahead * steps_a_tick);
}

}  // namespace

bool FlockPainter::update(Session& session) {
  const WatchedRun& watched = session.watched;
  const auto inspected = watched.inspection ? watched.inspection->position : std::optional<Vec3>();
  const Pose pose{watched.frames_taken,
                  watched.scene_version,
                  watched.scenario_number,
                  glideSteps(session),
                  session.camera,
                  session.look,
                  inspected};
  if (pose == pose_) return false;
  const bool same_view = pose.camera == pose_.camera && pose.look == pose_.look;
  if (pose.scenario_number != pose_.scenario_number) {
    half_length_of_.clear();
    headings_.clear();
  }
  pose_ = pose;
  measureSpecies(watched);

  session.coloring = resolveColoring(session.look.coloring, watched.scene, watched.frame->states);
  markAgents(session.moment(), watched.scene, session.camera, session.coloring, session.marks);
  const bool drew_density = draws_density_;
  draws_density_ = session.marks.size() > (draws_density_ ? kFewestForDensity : kMostShapes);
  if (draws_density_) {
    developDensity(session, same_view && drew_density);
  } else {
    shapes_ = session.marks;
  }
  rememberHeadings(session);
  if (watched.inspection) dimAllBut(*watched.inspection, session.moment(), shapes_);
  if (session.camera.hasDepth()) std::ranges::sort(shapes_, {}, &Mark::scale);
  session.look.trails && !draws_density_ ? trails_.record(*watched.frame, trailSpacing(watched))
                                         : trails_.clear();
  return true;
}

void FlockPainter::measureSpecies(const WatchedRun& watched) {
  const ViewFrame& frame = *watched.frame;
  const double room = std::sqrt(frame.world.x * frame.world.y / std::max<double>(1, frame.count));
  half_lengths_.clear();
  looks_.clear();
  for (const ViewGroup& group : frame.groups) {
    const SceneSpecies& species = watched.scene.speciesAt(group.species);
    const double size =
        half_length_of_.try_emplace(species.name, halfLengthOf(species, watched.scene))
            .first->second;
    half_lengths_.push_back(static_cast<float>(species.drawn_length      ? *species.drawn_length / 2
                                               : species.body_radius > 0 ? species.body_radius
                                               : species.chases          ? size
                                                                : std::min(size, 0.4 * room)));
    looks_.push_back(lookOf(species, frame));
  }
}

void FlockPainter::rememberHeadings(const Session& session) {
  if (headings_.size() > 4 * kMostShapes) headings_.clear();  // most are of agents that have left
  for (const Mark& mark : shapes_) {
    const ViewGroup& group = session.watched.frame->groups[mark.group];
    if (!canStand(looks_[mark.group]) || group.id.empty()) continue;
    // A shuffle in a queue turns nobody round.
    const Vec3f velocity = group.velocity(mark.row);
    Vec3f& heading = headings_.try_emplace(group.id[mark.row], unit(velocity)).first->second;
    if (length(velocity) > 0.05F * group.top_speed) heading = unit(velocity);
  }
}

Pixel FlockPainter::headingOf(const ViewGroup& group, uint32_t row, const Camera& camera) const {
  const auto known =
      headings_.empty() || group.id.empty() ? headings_.end() : headings_.find(group.id[row]);
  return camera.projector().across(known != headings_.end() ? known->second
                                                            : unit(group.velocity(row)));
}

// The ticks between the points of a trail, in which an agent flies about its own length.
double FlockPainter::trailSpacing(const WatchedRun& watched) const {
  if (half_lengths_.empty()) return 1;
  const double stride = watched.frame->groups[0].top_speed * watched.frame->dt;
  return stride > 0 ? std::clamp(1.5 * half_lengths_[0] / stride, 2.0, 30.0) : 2;
}

void FlockPainter::developDensity(const Session& session, bool same_view) {
  shapes_.clear();
  density_.begin(session.camera.coveredPart());
  for (auto first = session.marks.begin(); first != session.marks.end();) {
    const auto end = std::ranges::upper_bound(session.marks, first->group, {}, &Mark::group);
    const ViewGroup& group = session.watched.frame->groups[first->group];
    if (group.in_region <= kMostOfRareSpecies && shapes_.size() < kMostShapes) {
      shapes_.insert(shapes_.end(), first, end);
    } else {
      density_.add({first, end},
                   static_cast<float>(group.in_region) / static_cast<float>(group.size()));
    }
    first = end;
  }
  density_.develop(session.look.trails && same_view ? kAfterglow : 0);
  density_picture_.load(density_.pixels(), density_.width(), density_.extent(),
                        session.camera.coveredPart());
}

void FlockPainter::drawDensity(const Canvas& canvas) {
  if (draws_density_) density_picture_.draw(canvas.list());
}

void FlockPainter::draw(const Session& session, const Canvas& canvas) const {
  ImDrawList& list = canvas.list();
  list.PushTextureID(canvas.sprites().texture());
  if (session.camera.hasDepth()) drawShadows(session, canvas);
  if (session.look.trails) drawTrails(session, canvas);
  drawShapes(session, canvas);
  list.PopTextureID();
  if (session.look.arrows) drawArrows(session, canvas);
}

// Straight below the agents, on the floor of a 3-D world.
void FlockPainter::drawShadows(const Session& session, const Canvas& canvas) const {
  const InterpolatedFrame moment = session.moment();
  const size_t one_in = std::bit_ceil(shapes_.size() / kMostShadows + 1);
  const float radius = 1.8F * canvas.uiScale();
  for (const Mark& mark : shapes_) {
    if (moment.idOf(mark).value_or(mark.row) % one_in != 0) continue;
    const Vec3 place = moment.position(moment.frame.groups[mark.group], mark.row);
    const Projection seen = canvas.camera().project({place.x, place.y, 0});
    if (seen.scale == 0) continue;
    canvas.sprites().drawDisc(canvas.list(), seen.at, radius, palette::kSolidEdge.faded(0.22F));
  }
}

void FlockPainter::drawTrails(const Session& session, const Canvas& canvas) const {
  const InterpolatedFrame moment = session.moment();
  const auto most_points =
      std::clamp<size_t>(kMostTrailStrokes / (shapes_.size() + 1), 2, Trails::kLongest);
  const double now = static_cast<double>(moment.frame.tick) + moment.ticks_ahead;
  for (const Mark& mark : shapes_) {
    const std::optional<uint32_t> id = moment.idOf(mark);
    const std::span<const Vec3> points = id ? trails_.of(*id) : std::span<const Vec3>();
    Vec3 from = moment.position(moment.frame.groups[mark.group], mark.row);
    Color from_color = mark.color.faded(0.5F);
    for (size_t i = 0; i < std::min(points.size(), most_points) && from_color.a > 0; ++i) {
      const auto age = static_cast<float>(trails_.ageOf(i, now));
      if (age <= 0) continue;
      const float left = std::max(0.0F, 1 - age / static_cast<float>(most_points - 1));
      const Color color = mark.color.faded(0.5F * left * std::sqrt(left));
      const Projection start = canvas.camera().project(from),
                       end = canvas.camera().project(points[i]);
      const bool crosses_edge = length(moment.offset(from, points[i]) - (points[i] - from)) > 0;
      if (!crosses_edge && start.scale > 0 && end.scale > 0) {
        canvas.sprites().drawStroke(canvas.list(), start.at, end.at, 1.5F * canvas.uiScale(),
                                    from_color, color);
      }
      from = points[i];
      from_color = color;
    }
  }
}

void FlockPainter::drawShapes(const Session& session, const Canvas& canvas) const {
  const ViewFrame& frame = *session.watched.frame;
  // A few agents must be easy to find, however large their world.
  const float least =
      canvas.uiScale() * std::min(5.5F, (canvas.camera().hasDepth() ? 20 : 27) /
                                            std::sqrt(std::sqrt(float(shapes_.size() + 1))));

  for (const Mark& mark : shapes_) {
    const ViewGroup& group = frame.groups[mark.group];
    const SceneSpecies& species = session.watched.scene.speciesAt(group.species);
    const float true_size = half_lengths_[mark.group] * mark.scale;
    const float size = species.body_radius > 0
                           ? std::clamp(true_size * group.shareOfSize(mark.row), 1.5F, 400.0F)
                           : std::clamp(true_size, species.chases ? 11 * canvas.uiScale() : least,
                                        species.drawn_length ? 400 : 24 * canvas.uiScale());
    const AgentShape look = looks_[mark.group];
    Pixel heading = headingOf(group, mark.row, canvas.camera());
    if (session.coloring == Coloring::kLight) {
      drawLight(mark, size, canvas);
    } else if (look == AgentShape::kDart && heading == Pixel{}) {
      canvas.sprites().drawDisc(canvas.list(), mark.at, size / 2, mark.color);
    } else {
      if (heading == Pixel{} || look == AgentShape::kDisc || look == AgentShape::kDrone)
        heading = {1, 0};
      const float seen_length = length(heading);
      const float span = look == AgentShape::kBird && !group.id.empty()
                             ? wingspanAt(double(frame.tick), group.id[mark.row])
                             : 1;
      canvas.sprites().draw(canvas.list(), look, mark.at,
                            heading * (size * std::max(seen_length, 0.5F) / seen_length),
                            size * span, mark.color);
    }
  }
}

void FlockPainter::drawArrows(const Session& session, const Canvas& canvas) const {
  const InterpolatedFrame moment = session.moment();
  const size_t one_in = session.marks.size() / kMostArrows + 1;
  for (const Mark& mark : session.marks) {
    if (moment.idOf(mark).value_or(mark.row) % one_in != 0) continue;
    const ViewGroup& group = moment.frame.groups[mark.group];
    const Pixel velocity =
        canvas.camera().projector().across(group.velocity(mark.row) / group.top_speed);
    const float reach = 4 * half_lengths_[mark.group] * mark.scale;
    canvas.arrow(mark.at, mark.at + velocity * std::max(reach, 14 * canvas.uiScale()),
                 palette::kText.faded(0.55F), 1);
  }
}

}  // namespace flockd::viewer
