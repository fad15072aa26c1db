#include "engine/control/picture.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/sim/execution/abandon.h"
#include "engine/sim/state/model.h"
#include "engine/sim/tasks/cover_field.h"
#include "engine/sim/tasks/own_goals.h"
#include "engine/sim/terrain/terrain.h"
#include "engine/sim/world.h"

namespace flockd {
namespace {

constexpr uint32_t kGround = 0x10141C, kSolid = 0x56606E, kGoal = 0x1F6B45, kFieldTop = 0x8A7420,
                   kFood = 0x9BE564;
constexpr double kDotPixels = 2, kTailPixels = 8;
constexpr size_t kMostWithTails = 5000;

class Painter {
 public:
  Painter(const World& world, int longer_side)
      : size_(world.space().size()),
        pixel_(std::max(size_.x, size_.y) / longer_side),
        is_y_up_(size_.z > 0 || world.settings().scenery.floor_plan) {
    picture.width = std::max(static_cast<int>(std::lround(size_.x / pixel_)), 1);
    picture.height = std::max(static_cast<int>(std::lround(size_.y / pixel_)), 1);
    picture.pixels.resize(size_t{3} * picture.width * picture.height);
  }

  double pixel() const { return pixel_; }

  // Each pixel of the box takes on the colour, by the share that opacity_at(point) gives.
  void paint(const Box& box, uint32_t color, auto opacity_at) {
    const auto index = [&](double coordinate, int count) {
      return static_cast<int>(std::clamp(coordinate / pixel_, 0.0, count - 1.0));
    };
    for (int y = index(box.min.y, picture.height); y <= index(box.max.y, picture.height); ++y) {
      stopIfAbandoned(abandon_);
      const int from_top = is_y_up_ ? picture.height - 1 - y : y;
      uint8_t* row = &picture.pixels[size_t{3} * picture.width * from_top];
      for (int x = index(box.min.x, picture.width); x <= index(box.max.x, picture.width); ++x) {
        const Vec3 point{(x + 0.5) * pixel_, (y + 0.5) * pixel_, size_.z / 2};
        const double opacity = std::clamp<double>(opacity_at(point), 0, 1);
        for (int channel = 0; channel < 3 && opacity > 0; ++channel) {
          uint8_t& value = row[3 * x + channel];
          value = static_cast<uint8_t>(
              value + opacity * (static_cast<int>(color >> (16 - 8 * channel) & 0xFF) - value));
        }
      }
    }
  }

  void paintAll(uint32_t color, auto opacity_at) { paint({{}, size_}, color, opacity_at); }

  // A line with round ends, which is a disc if the ends are one. A ring has a hole.
  void stroke(Vec3 from, Vec3 to, double radius, uint32_t color, double hole = -INFINITY) {
    from.z = to.z = size_.z / 2;
    paint(widened(boxAround(from, to), radius + pixel_), color, [&](Vec3 point) {
      const double distance = length(point - closestOnSegment(from, to, point));
      return 0.5 + std::min(radius - distance, distance - hole) / pixel_;
    });
  }

  Picture picture;

 private:
  Vec3 size_;
  double pixel_;
  bool is_y_up_;
  const std::atomic<bool>* abandon_ = AbandonScope::current();
};

void paintScenery(Painter& painter, const World& world) {
  painter.paintAll(kGround, [](Vec3 /*point*/) { return 1; });
  if (const CoverField& field = world.field(); field.exists()) {
    const CoveredCells& covered = world.progress().tallies.covered_cells;
    painter.paintAll(kFieldTop,
                     [&](Vec3 point) { return field.valueLeftIn(field.cellAt(point), covered); });
  }
  for (const Goal& goal : world.settings().scenery.goals)
    painter.paint(boundsOf(goal.shape), kGoal, [&](Vec3 at) { return contains(goal.shape, at); });
  if (const Terrain* terrain = world.model()->terrain.get()) {
    // A wall that is thinner than a pixel must show too.
    const double reach = painter.pixel() / 2;
    painter.paintAll(kSolid, [&](Vec3 point) {
      return terrain->mayBeNear(world.model()->space.place(point), reach) &&
             (terrain->contains(point) || terrain->nearestSurface(point, reach));
    });
  }
  for (const Food& food : world.things().food)
    painter.stroke(food.position, food.position, 1.5 * kDotPixels * painter.pixel(), kFood);
}

void paintAgents(Painter& painter, const World& world) {
  const StepView& view = world.model()->view;
  const std::vector<Species>& all = world.settings().species;
  std::vector<uint32_t> colors;
  for (const Species& one : all) colors.push_back(std::stoul(one.color.substr(1), nullptr, 16));
  const bool are_few = world.count() <= kMostWithTails;
  const double pixel = painter.pixel(), dot = (are_few ? kDotPixels : 0.5) * pixel;
  const Agents agents = world.agents();
  const Column<float>* own_radii = agents.find("body_radius");
  for (size_t row = 0; row < agents.size(); ++row) {
    const Species& species = all[agents.species[row]];
    const uint32_t color = colors[agents.species[row]];
    const Vec3 at = view.space.point(agents.placeOf(row));
    const double radius =
        std::max<double>(own_radii != nullptr ? (*own_radii)[row] : species.body_radius, dot);
    painter.stroke(at, at, radius, color);
    if (!are_few) continue;
    const Vec3 tail = unit(agents.velocityOf(row).as<double>()) * (radius + kTailPixels * pixel);
    painter.stroke(at, at - tail, pixel / 2, color);
    if (!species.role.own_goal) continue;
    const Vec3 goal = ownGoalOf(view, agents, row);
    const double ring = std::max(species.waypoint_radius, 2 * dot);
    painter.stroke(goal, goal, ring, color, ring - 1.5 * pixel);
    painter.stroke(at, goal, 0, color);
  }
}

}  // namespace

Picture pictureOf(const World& world, int longer_side) {
  Painter painter(world, longer_side);
  paintScenery(painter, world);
  paintAgents(painter, world);
  return std::move(painter.picture);
}

}  // namespace flockd
