// Each agent holds a stopping path, which is min_distance from every other's and clear of all
// barriers. Between two such paths lies a plane. A move is allowed if its own new path stays on its
// side of each plane, and half of min_distance short of it. So the new paths are apart too,
// whatever the others do, and braking along the old path is always allowed.
//
// Where brakes have no limit, an old path is a point and a new one is the move. The planes are then
// buffered Voronoi cells (Zhou, Wang, Bandyopadhyay and Schwager 2017).
//
// A solver proposes paths, but the promise does not rest on it: a path is kept only once it has
// been rounded to a stored position and tested again.
#include "common/geometry.h"
#include "engine/sim/safety/brakes.h"
#include "engine/sim/safety/contacts.h"
#include "engine/sim/safety/fence.h"
#include "engine/sim/safety/safety.h"

namespace flockd {
namespace {

constexpr int kMostProposals = 12, kHalvings = 10;
constexpr double kBlocked = 0.25;  // of the wanted advance

// Rounding never turns a velocity round along an axis, so it cannot carry one over such a plane.
bool isAnAxis(Vec3 normal) { return (normal.x == 0) + (normal.y == 0) + (normal.z == 0) == 2; }

// How far along a direction one can get who brakes along a path.
double extentOf(Vec3 path, double drift, Vec3 normal) {
  const double along = dot(normal, path);
  return path == Vec3{} || (along <= 0 && isAnAxis(normal)) ? 0 : std::max(along + drift, 0.0);
}

class SafetyFilter {
 public:
  explicit SafetyFilter(Batch& batch)
      : batch_(batch),
        model_(*batch.state.model),
        brakes_(model_.settings),
        dt_(model_.settings.dt),
        min_distance_(model_.settings.safety.min_distance.value_or(0)),
        least_gap_(leastGapOf(model_.settings)),
        rounding_(length(model_.space.quantum())),
        margin_(32 * rounding_ + 1e-6 * min_distance_),
        top_speed_(topSpeedAfterThisTick()),
        farthest_(1.001 * brakes_.lengthOfPath(top_speed_) + 4 * margin_ +
                  4 * brakes_.driftAt(top_speed_ + brakes_.kick())),
        in_the_open_(model_.space.wraps() && !model_.settings.safety.geofence && !model_.terrain &&
                     farthest_ <= brakes_.longestPath()) {}

  void filterAll(Agents& back) {
    const double spare = 10 * margin_ + 8 * brakes_.driftAt(top_speed_ + brakes_.kick());
    Contacts contacts(batch_, brakes_, min_distance_ > 0 ? min_distance_ + spare : 0, farthest_);
    for (size_t i = 0; i < batch_.size && !in_the_open_; ++i) {
      if (isHemmedIn(i)) contacts.suspect(i);
    }
    contacts.forEachSuspect(
        [&](size_t i, std::span<const Contact> near) { filter(i, near, back); });
  }

 private:
  double topSpeedAfterThisTick() const {
    const double limit = batch_.params[&SpeciesNumbers::max_speed].largest;
    if (!brakes_.areLimited()) return limit;
    const double now = batch_.state.top_speed;
    return std::max(now, std::min(limit, now + brakes_.kick()));
  }

  // Which agents are suspects may differ between processors, so a clear move must be left as it is.
  void filter(size_t i, std::span<const Contact> near, Agents& back) {
    const Vec3 next = batch_.get(batch_.next, i), wanted = brakes_.pathOf(next);
    if (wanted == Vec3{}) return;
    velocity_ = batch_.velocityOf(i);
    held_ = brakes_.stoppingPath(velocity_);
    drift_ = brakes_.driftAt(std::min(length(velocity_) + brakes_.kick(), top_speed_));
    drawCell(near, wanted);
    if (cellAllows(wanted, margin_) && (in_the_open_ || !isHemmedIn(i))) return;

    from_ = batch_.pointOf(i);
    const Vec3 path = safePathFor(limited(wanted, brakes_.longestPath()));
    const Vec3 velocity = path == wanted ? next : velocityTowards(path, i);
    const Vec3 move = brakes_.areLimited() || hasClimbLimit() ? velocity * dt_ : path;
    const size_t row = batch_.first + i;
    for (int axis = 0; axis < model_.space.dimensions(); ++axis) {
      back.position[axis][row] = batch_.agents.position[axis][row] +
                                 static_cast<uint32_t>(static_cast<int64_t>(fractions(move, axis)));
      back.velocity[axis][row] = static_cast<float>(velocity[axis]) + 0.0F;  // never -0
    }
    if (path != wanted) countCorrection(i, velocity);
  }

  bool hasClimbLimit() const { return model_.settings.safety.max_climb_rate.has_value(); }

  bool isHemmedIn(size_t i) const {
    return farthest_ > brakes_.longestPath() ||
           model_.fence->mayBeNear(batch_.pointOf(i), farthest_) ||
           (model_.terrain && model_.terrain->mayBeNear(batch_.placeOf(i), farthest_));
  }

  void drawCell(std::span<const Contact> near, Vec3 wanted) {
    const double reach = length(wanted - held_) + 3 * margin_ + 2 * drift_;
    planes_.clear();
    for (const Contact& other : near) {
      Plane side = sideTowards(other);
      side.room = isAnAxis(side.normal) ? std::max(side.room - drift_, 0.0) : side.room - drift_;
      if (side.room - dot(side.normal, held_) < reach) planes_.push_back(side);
    }
    sides_ = planes_.size();
  }

  // Old paths are too close only in a state that was stored. Those two then share the gap between
  // their positions.
  Plane sideTowards(const Contact& other) const {
    const auto half_of = [&](double gap) {
      return std::max((gap - min_distance_) / 2 - rounding_, 0.0);
    };
    const Vec3 theirs = brakes_.areLimited() ? brakes_.stoppingPath(other.velocity) : Vec3{};
    const bool are_points = held_ == Vec3{} && theirs == Vec3{};
    const Vec3 gap = are_points ? Vec3{} : gapBetweenPaths(held_, other.offset, theirs);
    if (length(gap) < least_gap_) {
      const double distance = length(other.offset);
      return {other.offset / distance, half_of(distance)};
    }
    const Vec3 normal = unit(gap);
    const auto drift_of = [&](Vec3 velocity) {
      return brakes_.driftAt(length(velocity) - brakes_.kick());
    };
    const double own = extentOf(held_, drift_of(velocity_), normal);
    const double free =
        dot(normal, other.offset) - extentOf(theirs, drift_of(other.velocity), -normal);
    return {normal, own + half_of(free - own)};
  }

  bool cellAllows(Vec3 path, double margin) const {
    return std::ranges::all_of(std::span(planes_).first(sides_),
                               [&](const Plane& side) { return side.allows(path, margin); });
  }

  // The nearest path would leave two who meet head-on standing for ever, so one that others have
  // all but stopped goes round its worst blocker to the right. The blocker would go the other way.
  Vec3 safePathFor(Vec3 wanted) {
    const Vec3 nearest = nearestSafePath(wanted);
    const double advance = length(wanted - held_);
    if (sides_ == 0 || length(nearest - held_) > kBlocked * advance ||
        cellAllows(held_ + (wanted - held_) * kBlocked, margin_))
      return nearest;
    const auto left_over = [&](const Plane& side) { return side.room - dot(side.normal, wanted); };
    const Plane blocker = std::ranges::min(std::span(planes_).first(sides_), {}, left_over);
    const Vec3 aside = nearestSafePath(held_ + unit(leftOf(blocker.normal)) * -advance);
    return length(aside - held_) > length(nearest - held_) ? aside : nearest;
  }

  // A barrier becomes a plane only once a proposal crosses it.
  Vec3 nearestSafePath(Vec3 wanted) {
    const double drawn = length(wanted - held_) + 2 * margin_ + 2 * drift_;
    Vec3 path = wanted;
    for (int proposal = 0; proposal < kMostProposals; ++proposal) {
      const Vec3 stored = rounded(path);
      if (!cellAllows(stored, 0)) {
        if (proposal > 0) break;
      } else if (const std::optional<Plane> barrier = barrierIn(stored, drift_)) {
        planes_.push_back(*barrier);
      } else {
        return path;
      }
      path = nearestAllowed(wanted, planes_, margin_);
      if (!(length(path - held_) <= drawn)) break;
    }
    return held_;
  }

  // As much of the change from the old path to a safe one as the body can fly.
  Vec3 velocityTowards(Vec3 path, size_t i) const {
    if (!brakes_.areLimited() && !hasClimbLimit()) return path / dt_;
    const Vec3 braked = brakes_.braked(velocity_), next = batch_.get(batch_.next, i);
    const double speed = std::max(length(braked), length(next));
    const double top = std::max(speed, 0.999 * batch_.numberOf(&SpeciesNumbers::max_speed, i));
    const double climb = std::max({0.999 * model_.settings.safety.max_climb_rate.value_or(INFINITY),
                                   std::abs(braked.z), std::abs(next.z)});
    const auto path_at = [&](double share) { return held_ + (path - held_) * share; };
    const auto can_fly = [&](double share) {
      const Vec3 velocity = brakes_.velocityFor(path_at(share));
      return length(velocity - velocity_) <= brakes_.kick() && length(velocity) <= top &&
             std::abs(velocity.z) <= climb && length(path_at(share)) <= brakes_.longestPath();
    };
    double share = path == held_ ? 0 : can_fly(1) ? 1 : 0, step = 1;
    for (int halving = 0; halving < kHalvings && share < 1 && path != held_; ++halving) {
      step /= 2;
      if (can_fly(share + step)) share += step;
    }
    if (share > 0 && isClear(path_at(share), drift_)) return brakes_.velocityFor(path_at(share));
    // Only one who came without a safe path must stop dead.
    return isClear(braked * dt_, 0) ? braked : Vec3{};
  }

  // The planes already allow for drift_.
  bool isClear(Vec3 path, double drift) const {
    const Vec3 stored = rounded(path);
    return cellAllows(stored, drift - drift_) && !barrierIn(stored, drift);
  }

  std::optional<Plane> barrierIn(Vec3 path, double drift) const {
    return barrierAcross(*model_.fence, model_.terrain.get(), from_, path, drift);
  }

  double fractions(Vec3 move, int axis) const {
    return std::floor(move[axis] / model_.space.quantum()[axis] + 0.5);
  }

  Vec3 rounded(Vec3 move) const {
    for (int axis = 0; axis < model_.space.dimensions(); ++axis)
      move[axis] = fractions(move, axis) * model_.space.quantum()[axis];
    return move;
  }

  void countCorrection(size_t i, Vec3 velocity) {
    std::vector<Interventions>& counts = batch_.scratch.output.interventions;
    counts.resize(model_.settings.species.size());
    Interventions& count = counts[batch_.agents.species[batch_.first + i]];
    ++count.corrections;
    if (length(velocity - velocity_) > batch_.world.max_acceleration * dt_) ++count.overloads;
  }

  Batch& batch_;
  const Model& model_;
  Brakes brakes_;
  double dt_, min_distance_, least_gap_, rounding_;
  double margin_;     // how far short of a plane a corrected path aims
  double top_speed_;  // of any agent of the batch, before or after this tick
  double farthest_;   // that the path of such an agent can reach
  bool in_the_open_;  // there is nothing but agents to meet

  // Of the agent in hand. The first planes are the sides of its cell, and the rest are barriers.
  Vec3 from_, velocity_;
  Vec3 held_;         // its old path
  double drift_ = 0;  // from its new one
  std::vector<Plane>& planes_ = batch_.scratch.safety.planes;
  size_t sides_ = 0;
};

}  // namespace

void keepSafe(Batch& batch) { SafetyFilter(batch).filterAll(*batch.back); }

}  // namespace flockd
