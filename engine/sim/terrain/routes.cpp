#include "engine/sim/terrain/routes.h"

#include <algorithm>

#include "common/error.h"
#include "engine/sim/execution/abandon.h"
#include "engine/sim/execution/execution.h"
#include "engine/sim/terrain/geometry.h"

namespace flockd {
namespace {

constexpr double kUsualCells = 0x1p17;     // of one field, where there are few
constexpr double kUsualAllCells = 0x1p20;  // of all fields together
constexpr double kMostCells = 0x1p27;

using Shapes = std::vector<Shape>;

std::vector<Shapes> legsOf(const Species& species, const Scenery& scenery) {
  std::vector<Shapes> legs;
  for (const Vec3& waypoint : species.waypoints)
    legs.push_back({ballAt(waypoint, species.waypoint_radius)});
  Shapes goals;
  for (const Goal* goal : goalsOf(species, scenery)) goals.push_back(goal->shape);
  if (!goals.empty()) legs.push_back(std::move(goals));
  return legs;
}

struct DistinctLegs {
  std::vector<Shapes> legs;
  std::vector<std::vector<size_t>> of_species;  // indices into those
};

DistinctLegs distinctLegsOf(const Settings& settings) {
  DistinctLegs distinct;
  for (const Species& species : settings.species) {
    std::vector<size_t>& indices = distinct.of_species.emplace_back();
    for (Shapes& leg : legsOf(species, settings.scenery)) {
      stopIfAbandoned();
      indices.push_back(std::ranges::find(distinct.legs, leg) - distinct.legs.begin());
      if (indices.back() == distinct.legs.size()) distinct.legs.push_back(std::move(leg));
    }
  }
  return distinct;
}

Raster rasterForPaths(const Settings& settings, double fields) {
  const Space space = settings.space();
  double cells = std::clamp(kUsualAllCells / fields, 0x1p12, kUsualCells);
  if (settings.path_cell_size) {
    cells = 1;
    for (int axis = 0; axis < space.dimensions(); ++axis)
      cells *= std::ceil(space.size()[axis] / *settings.path_cell_size);
  }
  const FloorMap* map = settings.scenery.map.get();
  const int width = map != nullptr ? static_cast<int>(map->rows.front().size()) : 1;
  const int height = map != nullptr ? static_cast<int>(map->rows.size()) : 1;
  if (std::max<double>(cells, width * height) * fields > kMostCells) {
    throw InputError("too_large", "the paths to " + std::to_string(static_cast<int>(fields)) +
                                      " goals and waypoints need more than the 134 million cells "
                                      "allowed; use fewer, or a larger path_cell_size");
  }
  if (map == nullptr) return Raster::ofAbout(space, cells);
  const int per_square = std::max(1, static_cast<int>(std::sqrt(cells / (width * height))));
  return {space, {width * per_square, height * per_square, 1}};
}

std::shared_ptr<const Lattice> latticeFor(const Settings& settings, const Terrain* terrain,
                                          size_t fields,
                                          const std::shared_ptr<const Lattice>& before) {
  if (terrain == nullptr || fields == 0) return nullptr;
  const Raster raster = rasterForPaths(settings, static_cast<double>(fields));
  double room = 0;
  for (const Species& one : settings.species) {
    if (one.hasRoute())
      room = std::max(
          room, factsOf(one.law).has_body ? 2 * one.body_radius : one.max_speed * settings.dt);
  }
  const int margin = static_cast<int>(std::min(room / raster.cellSize().x + 0.5, 32.0));
  const bool holds = before && &before->terrain() == terrain && before->raster() == raster &&
                     before->margin() == margin;
  return holds ? before : std::make_shared<Lattice>(*terrain, raster, margin);
}

}  // namespace

Destination::Destination(const Space& space, std::vector<Shape> shapes)
    : space_(space), shapes_(std::move(shapes)) {
  for (const Shape& shape : shapes_) {
    middles_.push_back(middleOf(shape));
    appendSolids(shape, length(space.quantum()), length(space.size()), solids_.emplace_back());
  }
  if (!space.contains(middles_[0])) return;
  middle_ = space.place(middles_[0]);
  const Shape& first = shapes_[0];
  far_ = first.kind == Shape::Kind::kBall ? first.radius
                                          : 10 * length(boundsOf(first).max - middles_[0]);
}

Destination::Advice Destination::adviseByOutline(const Place& place, double stride) const {
  Vec3 nearest;
  double least = INFINITY;
  for (size_t i = 0; i < shapes_.size(); ++i) {
    const Vec3 point = space_.imageNear(space_.point(place), middles_[i]);
    const Vec3 way = closestPoint(shapes_[i], point) - point;
    if (dot(way, way) >= least) continue;
    least = dot(way, way);
    // Aiming at a box's very corner would graze it.
    nearest = shapes_[i].kind == Shape::Kind::kBox && least > 0
                  ? way + limited(middles_[i] - point - way, stride)
                  : way;
  }
  return {nearest, least <= stride * stride};
}

std::optional<size_t> Destination::touchedBy(Vec3 from, Vec3 move) const {
  for (size_t i = 0; i < shapes_.size(); ++i) {
    const Vec3 start = space_.imageNear(from + move / 2, middles_[i]) - move / 2;
    const auto touched = [&](const Solid& solid) {
      return solid.cast(start, move) || solid.contains(start);
    };
    if (std::ranges::any_of(solids_[i], touched)) return i;
  }
  return std::nullopt;
}

Routes::Routes(const Settings& settings, const Terrain* terrain, const Routes* before)
    : space_(settings.space()) {
  const auto [legs, legs_of_species] = distinctLegsOf(settings);
  lattice_ =
      latticeFor(settings, terrain, legs.size(), before != nullptr ? before->lattice_ : nullptr);

  const Route reusable =
      before != nullptr && before->lattice_ == lattice_ && before->space_ == space_
          ? before->distinct_
          : Route();
  std::vector<std::shared_ptr<Destination>> fresh;
  for (const Shapes& leg : legs) {
    stopIfAbandoned();
    const auto kept = std::ranges::find(reusable, leg, &Destination::shapes);
    if (kept == reusable.end()) fresh.push_back(std::make_shared<Destination>(space_, leg));
    distinct_.push_back(kept == reusable.end() ? fresh.back() : *kept);
  }
  inParallel(lattice_ ? fresh.size() : 0, 1, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) fresh[i]->findPaths(lattice_);
  });
  for (const std::vector<size_t>& indices : legs_of_species) {
    routes_.emplace_back();
    for (const size_t index : indices) routes_.back().push_back(distinct_[index]);
  }
}

uint64_t bytesOfPaths(const Settings& settings) {
  constexpr uint64_t kLatticeBytes = 8, kFieldBytes = 8;  // for each cell
  const Scenery& scenery = settings.scenery;
  if (scenery.obstacles.empty() && !scenery.map && settings.safety.no_fly.empty()) return 0;
  const size_t fields = distinctLegsOf(settings).legs.size();
  if (fields == 0) return 0;
  return rasterForPaths(settings, static_cast<double>(fields)).size() *
         (kLatticeBytes + fields * kFieldBytes);
}

std::vector<const Goal*> goalsOf(const Species& species, const Scenery& scenery) {
  std::vector<const Goal*> goals;
  for (const Goal& goal : scenery.goals) {
    if (species.goal && goal.name == species.goal) goals.push_back(&goal);
  }
  return goals;
}

}  // namespace flockd
