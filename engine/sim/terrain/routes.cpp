#include "engine/sim/terrain/routes.h"

#include <algorithm>

#include "common/error.h"
#include "engine/sim/execution/abandon.h"
#include "engine/sim/execution/execution.h"
#include "engine/sim/terrain/arena.h"
#include "engine/sim/terrain/body_width.h"

namespace flockd {
namespace {

constexpr double kUsualCells = 0x1p17;     // of one field, where there are few
constexpr double kUsualAllCells = 0x1p20;  // of all fields together
constexpr double kMostCells = 0x1p27;
constexpr double kCellSideInRadii = 3;  // smaller cells would show a body no better way

// The cells that splitting may add.
constexpr double kLeastFineCells = 0x1p18, kFineCellsPerWall = 256, kMostFineCells = 0x1p22;
constexpr double kAllFineCells = 0x1p24;  // of all fields together

std::vector<Leg> legsOf(const Species& species, const Scenery& scenery) {
  const Leg common{
      .body_radius = species.body_radius,
      .queue_weight = factsOf(species.law).reads("weights.queue") ? species.queue_weight : 0};
  std::vector<Leg> legs;
  for (const Vec3& waypoint : species.waypoints) {
    legs.push_back(common);
    legs.back().shapes = {ballAt(waypoint, species.waypoint_radius)};
    legs.back().is_waypoint = true;
  }
  Leg last = common;
  for (const Goal* goal : goalsOf(species, scenery)) last.shapes.push_back(goal->shape);
  if (!last.shapes.empty()) legs.push_back(std::move(last));
  return legs;
}

Raster rasterForPaths(const Settings& settings, double body_radius, double fields) {
  const Space space = settings.space();
  const auto cells_of_side = [&](double side) {
    double cells = 1;
    for (int axis = 0; axis < space.dimensions(); ++axis)
      cells *= std::ceil(space.size()[axis] / side);
    return cells;
  };
  double cells = std::clamp(kUsualAllCells / fields, 0x1p12, kUsualCells);
  if (body_radius > 0) cells = std::min(cells, cells_of_side(kCellSideInRadii * body_radius));
  if (settings.path_cell_size) cells = cells_of_side(*settings.path_cell_size);
  const FloorMap* map = settings.scenery.map.get();
  const int width = map != nullptr ? static_cast<int>(map->rows.front().size()) : 1;
  const int height = map != nullptr ? static_cast<int>(map->rows.size()) : 1;
  if (std::max<double>(cells, width * height) * fields > kMostCells) {
    throw InputError("too_large", "the paths to " + std::to_string(static_cast<int>(fields)) +
                                      " goals and waypoints need more than the 134 million cells "
                                      "allowed; use fewer, or a larger path_cell_size");
  }
  if (map != nullptr) {
    const int per_square = std::max(1, static_cast<int>(std::sqrt(cells / (width * height))));
    return {space, {width * per_square, height * per_square, 1}};
  }
  // With fewer than three cells round a torus, a link could go either way.
  Raster::Cell counts = Raster::ofAbout(space, cells).counts();
  for (int axis = 0; axis < space.dimensions(); ++axis) counts[axis] = std::max(counts[axis], 3);
  return {space, counts};
}

// So that a small change of speed needs no new paths.
double roundedToPowerOfTwo(double value) { return std::ldexp(1, std::ilogb(1.5 * value)); }

bool findsPaths(const Settings& settings, const Species& species) {
  return species.hasRoute() || (species.slots && settings.safety.isOn());
}

// The length of a tick's move, over the species that find paths.
std::pair<double, double> leastAndLongestStride(const Settings& settings) {
  const double side = shortestSide(settings.world);
  double least = side / 64, longest = side * 1e-9;
  for (const Species& one : settings.species) {
    if (!findsPaths(settings, one) || one.max_speed == 0) continue;
    least = std::min(least, one.max_speed * settings.dt);
    longest = std::max(longest, one.max_speed * settings.dt);
  }
  return {roundedToPowerOfTwo(std::max(least, side * 1e-9)), roundedToPowerOfTwo(longest)};
}

LatticePlan planFor(const Settings& settings, const Species& species, double fields, double walls) {
  const bool walks = factsOf(species.law).has_body && species.body_radius > 0;
  LatticePlan plan{rasterForPaths(settings, species.body_radius, fields)};
  if (walks) {
    plan.radius = kRouteRadius * species.body_radius;
    plan.margin = 2 * species.body_radius;
    plan.cells_across = 2;
    plan.sight = std::min(species.perception_radius, 9 * species.body_radius);
  } else {
    // Even a point cannot aim at a crack that is a small part of its stride.
    const auto [least, longest] = leastAndLongestStride(settings);
    plan.radius = std::max(kRouteRadius * species.body_radius, least / 32);
    plan.margin = std::min(longest, 32 * shortestSide(plan.raster.cellSize()));
  }
  plan.most_fine_cells = static_cast<uint64_t>(std::min(
      {kLeastFineCells + kFineCellsPerWall * walls, kMostFineCells, kAllFineCells / fields}));
  return plan;
}

struct DistinctLegs {
  std::vector<Leg> legs;
  std::vector<std::vector<size_t>> of_species;  // indices into those
};

DistinctLegs distinctLegsOf(const Settings& settings, auto plan_for) {
  DistinctLegs distinct;
  for (const Species& species : settings.species) {
    std::vector<size_t>& indices = distinct.of_species.emplace_back();
    for (Leg& leg : legsOf(species, settings.scenery)) {
      stopIfAbandoned();
      leg.lattice = plan_for(species, leg);
      indices.push_back(std::ranges::find(distinct.legs, leg) - distinct.legs.begin());
      if (indices.back() == distinct.legs.size()) distinct.legs.push_back(std::move(leg));
    }
  }
  return distinct;
}

// The plans depend on the number of fields, so the legs are first counted without them.
DistinctLegs plannedLegsOf(const Settings& settings) {
  const auto no_plan = [](const Species&, const Leg&) { return std::nullopt; };
  const auto fields = static_cast<double>(distinctLegsOf(settings, no_plan).legs.size());
  const auto walls = static_cast<double>(fields > 0 ? wallsIn(settings) : 0);
  return distinctLegsOf(settings, [&](const Species& species, const Leg& leg) {
    const bool has_a_choice =
        walls > 0 || !settings.zones.empty() || (leg.queue_weight > 0 && leg.shapes.size() > 1);
    return has_a_choice ? std::optional(planFor(settings, species, fields, walls)) : std::nullopt;
  });
}

size_t solidsIn(const Settings& settings) {
  size_t walls = settings.scenery.map ? 1 : 0;
  if (settings.arena)
    walls += 1 + builtArena(*settings.arena, settings.space().dimensions()).points.size();
  for (const Shape& zone : settings.safety.no_fly) walls += 1 + zone.points.size();
  for (const Obstacle& obstacle : settings.scenery.obstacles)
    walls += 1 + obstacle.shape.points.size();
  if (settings.scenery.floor_plan) {
    for (const Shape& wall : settings.scenery.floor_plan->walls) walls += 1 + wall.points.size();
  }
  return walls;
}

bool areSame(const Walls& a, const Walls& b) {
  return a.terrain() == b.terrain() && a.space() == b.space();
}

}  // namespace

Routes::Routes(const Settings& settings, const Terrain* terrain, const SpeedZones* zones,
               const Routes* before)
    : zones_(zones) {
  const Walls walls(settings.space(), terrain);
  DistinctLegs planned = plannedLegsOf(settings);
  const std::vector<Leg>& legs = planned.legs;
  if (before != nullptr && (before->distinct_.empty() || before->zones_ != zones ||
                            !areSame(before->distinct_[0]->walls(), walls)))
    before = nullptr;
  std::vector<std::shared_ptr<const Lattice>> lattices;
  for (const Leg& leg : legs)
    lattices.push_back(leg.lattice ? latticeFor(walls, *leg.lattice, before) : nullptr);

  const Route reusable = before != nullptr ? before->distinct_ : Route();
  distinct_.resize(legs.size());
  inParallel(legs.size(), haveFields() ? 1 : legs.size(), [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      stopIfAbandoned();
      const auto kept = std::ranges::find(reusable, legs[i], &Destination::leg);
      distinct_[i] = kept != reusable.end()
                         ? *kept
                         : std::make_shared<Destination>(walls, legs[i], lattices[i]);
    }
  });
  indices_ = std::move(planned.of_species);
  for (const std::vector<size_t>& indices : indices_) {
    have_several_legs_ |= indices.size() > 1;
    routes_.emplace_back();
    for (const size_t index : indices) routes_.back().push_back(distinct_[index]);
  }
}

std::shared_ptr<const Lattice> Routes::latticeFor(const Walls& walls, const LatticePlan& plan,
                                                  const Routes* before) {
  const auto find_in = [&](const Routes& routes) {
    const auto found = std::ranges::find(routes.lattices_, plan, &Lattice::plan);
    return found != routes.lattices_.end() ? *found : nullptr;
  };
  if (auto own = find_in(*this)) return own;
  const auto kept = before != nullptr ? find_in(*before) : nullptr;
  return lattices_.emplace_back(kept ? kept : std::make_shared<Lattice>(walls, plan, zones_));
}

double sightOf(const Settings& settings) {
  double sight = 0;
  for (const Species& one : settings.species) {
    if (factsOf(one.law).has_body)
      sight = std::max({sight, kCrowdRadius * one.body_radius, 1e-9 * longestSide(settings.world)});
  }
  return sight;
}

bool fenceBendsPaths(const Settings& settings) {
  const std::optional<Shape>& fence = settings.safety.geofence;
  const auto finds_paths = [&](const Species& one) { return findsPaths(settings, one); };
  return fence && std::ranges::any_of(settings.species, finds_paths) &&
         (fence->kind == Shape::Kind::kPolygon || settings.space().wraps() ||
          solidsIn(settings) > 0);
}

size_t wallsIn(const Settings& settings) {
  return solidsIn(settings) +
         (fenceBendsPaths(settings) ? 1 + settings.safety.geofence->points.size() : 0);
}

LatticePlan latticePlanFor(const Settings& settings, const Species& species, double fields) {
  return planFor(settings, species, fields, static_cast<double>(wallsIn(settings)));
}

uint64_t bytesOfPaths(const Settings& settings) {
  uint64_t bytes = 0;
  std::vector<LatticePlan> counted;
  for (const Leg& leg : plannedLegsOf(settings).legs) {
    if (!leg.lattice) continue;
    // The quickest paths are a second field.
    bytes += leg.lattice->mostCells() *
             (leg.queue_weight > 0 ? 2 * PathField::kCellBytes + PathField::kDelayedMarchBytes
                                   : PathField::kCellBytes + PathField::kMarchBytes);
    if (std::ranges::count(counted, *leg.lattice) == 0)
      bytes += counted.emplace_back(*leg.lattice).bytes();
  }
  return bytes;
}

std::vector<const Goal*> goalsOf(const Species& species, const Scenery& scenery) {
  std::vector<const Goal*> goals;
  for (const Goal& goal : scenery.goals) {
    if (species.goal && goal.name == species.goal) goals.push_back(&goal);
  }
  return goals;
}

}  // namespace flockd
