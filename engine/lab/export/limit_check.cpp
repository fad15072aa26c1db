#include "engine/lab/export/limit_check.h"

#include <fmt/format.h>

#include "common/error.h"
#include "common/json.h"
#include "engine/sim/neighbours/nearby_places.h"
#include "engine/sim/state/model.h"

namespace flockd {
namespace {

// What rounding to a file's digits may add: as a share of a limit, and as a length.
constexpr double kRoundingShare = 5e-5, kRoundingLength = 1e-5;

}  // namespace

FlightLimits limitsOf(const Settings& settings, const FlightLimits& unset) {
  return {settings.safety.min_distance.value_or(unset.min_distance),
          std::ranges::max(settings.species, {}, &Species::max_speed).max_speed *
              settings.highestSpeedFactor(),
          settings.safety.max_climb_rate.value_or(unset.climb_rate),
          settings.sensing.max_acceleration.value_or(unset.acceleration)};
}

Vec3 enginePointOf(const Flight& flight, Vec3 point) {
  point -= flight.model->space.origin();
  return {point.x, point.y, flight.model->space.dimensions() == 3 ? point.z : 0};
}

void forEachPairWithin(const Flight& flight, std::span<const Vec3> points, double reach,
                       const std::function<void(size_t, size_t, Vec3)>& visit) {
  const Space space(flight.model->space.size(), false);
  NearbyPlaces places(space, reach + 2 * length(space.quantum()), points.size());
  for (size_t i = 0; i < points.size(); ++i) {
    const Place place = space.place(enginePointOf(flight, points[i]));
    places.forEachNear(place,
                       [&](uint32_t j, Vec3 /*rounded*/) { visit(j, i, points[i] - points[j]); });
    places.add(place);
  }
}

LimitCheck::LimitCheck(const Flight& flight, const FlightLimits& limits)
    : flight_(flight), limits_(limits) {}

void LimitCheck::noteMoves(std::span<const Vec3> from, std::span<const Vec3> to, double time) {
  double longest = 0;
  for (size_t drone = 0; drone < from.size(); ++drone) {
    longest = std::max(longest, length(to[drone] - from[drone]));
    noteBarriers(drone, time, enginePointOf(flight_, from[drone]),
                 enginePointOf(flight_, to[drone]));
  }
  const auto note_pair = [&](size_t first, size_t second, Vec3 offset) {
    const double distance = length(closestOnSegment(offset, to[second] - to[first], {}));
    if (distance < distance_.value) distance_ = {distance, time, first, second};
  };
  if (distance_.value == INFINITY) {
    for (size_t drone = 1; drone < from.size(); ++drone) note_pair(0, drone, from[drone] - from[0]);
  } else if (longest == 0) {
    return;
  }
  if (from.size() > 1) forEachPairWithin(flight_, from, distance_.value + 2 * longest, note_pair);
}

// By how far a move ends beyond the barrier that it crosses.
void LimitCheck::noteBarriers(size_t drone, double time, Vec3 from, Vec3 to) {
  const Model& model = *flight_.model;
  if (model.settings.safety.geofence) {
    const std::optional<Plane> side = model.fence->crossedBy(from, to - from);
    outside_.note(side ? std::max(dot(side->normal, to - from) - side->room, 0.0) : 0, time, drone);
  }
  if (model.terrain) {
    const std::optional<Hit> hit = model.terrain->cast(from, to - from);
    inside_.note(hit ? (1 - hit->share) * length(to - from) : 0, time, drone);
  }
}

void LimitCheck::noteMotion(size_t drone, double time, Vec3 velocity, Vec3 acceleration) {
  speed_.note(length(velocity), time, drone);
  level_speed_.note(length(Vec3{velocity.x, velocity.y}), time, drone);
  climb_rate_.note(std::abs(velocity.z), time, drone);
  acceleration_.note(length(acceleration), time, drone);
}

void LimitCheck::noteFitError(size_t drone, double time, double error, double tolerance) {
  fit_error_.note(error, time, drone);
  tolerance_ = tolerance;
}

std::vector<LimitCheck::Measure> LimitCheck::measuresUnder(const FlightLimits& limits) const {
  std::vector<Measure> measures;
  if (flight_.drones() > 1) {
    measures.push_back({"distance", distance_, limits.min_distance,
                        distance_.value < limits.min_distance - kRoundingLength});
  }
  const auto add = [&](const char* name, const Worst& worst, double most) {
    if (worst.value == -INFINITY) return;
    measures.push_back(
        {name, worst, most, !(worst.value <= most * (1 + kRoundingShare) + kRoundingLength)});
  };
  add("speed", speed_, limits_.speed);
  add("level_speed", level_speed_, limits.speed);
  add("climb_rate", climb_rate_, limits.climb_rate);
  add("acceleration", acceleration_, limits.acceleration);
  add("outside_geofence", outside_, 0);
  add("inside_no_fly", inside_, 0);
  add("fit_error", fit_error_, tolerance_);
  return measures;
}

bool LimitCheck::holdsUnder(const FlightLimits& limits) const {
  return std::ranges::none_of(measuresUnder(limits), &Measure::is_broken);
}

Json LimitCheck::toJson() const {
  Json all;
  for (const auto& [name, worst, limit, is_broken] : measuresUnder(limits_)) {
    all[name] = {{"value", worst.value},
                 {"limit", limit < INFINITY ? Json(limit) : Json()},
                 {"time", std::round(worst.time * 1000) / 1000},
                 {"drones", {flight_.ids[worst.drone]}}};
    if (worst.other) all[name]["drones"].push_back(flight_.ids[*worst.other]);
  }
  return all;
}

void LimitCheck::requireHolds(const std::string& advice) const {
  if (holds()) return;
  std::string table;
  for (const auto& [name, worst, limit, is_broken] : measuresUnder(limits_)) {
    table += fmt::format("\n  {:<17}{:<11.6g}limit {:<8}{:<8}at {:.2f} s, drone {}{}", name,
                         worst.value, limit < INFINITY ? fmt::format("{:.6g}", limit) : "none",
                         is_broken ? "BROKEN" : "", worst.time, flight_.ids[worst.drone],
                         worst.other ? fmt::format(" and {}", flight_.ids[*worst.other]) : "");
  }
  throw InputError("unsafe",
                   fmt::format("the export would break a limit, so nothing was written. The "
                               "worst of each:{}\n{}",
                               table, advice));
}

}  // namespace flockd
