// Buffered Voronoi cells (Zhou, Wang, Bandyopadhyay and Schwager 2017). A move m must keep
//   dot(o / d, m) <= (d - min_distance) / 2
// for every neighbour. Each of two then stays on its own side of a slab that is min_distance thick,
// all through the tick and whatever the other does. Standing still is always allowed.
//
// A solver proposes moves, but the promise does not rest on it: a move is kept only once it has
// been rounded to a stored position and tested again.
#include "engine/sim/safety/contacts.h"
#include "engine/sim/safety/fence.h"
#include "engine/sim/safety/safety.h"
#include "engine/sim/terrain/geometry.h"

namespace flockd {
namespace {

constexpr int kMostProposals = 12;
constexpr double kBlocked = 0.25;  // of the wanted move

class SafetyFilter {
 public:
  explicit SafetyFilter(Batch& batch)
      : batch_(batch),
        state_(batch.state),
        dt_(state_.model->settings.dt),
        min_distance_(state_.model->settings.safety.min_distance.value_or(0)),
        rounding_(length(state_.model->space.quantum())),
        margin_(32 * rounding_ + 1e-6 * min_distance_),
        farthest_(1.001 * batch.params[&SpeciesNumbers::max_speed].largest * dt_ + 4 * margin_),
        // Only the nearest copy of a neighbour round a torus is looked at.
        longest_(state_.model->space.wraps() ? shortestSide(state_.model->space.size()) / 9
                                             : INFINITY),
        in_the_open_(state_.model->space.wraps() && !state_.model->settings.safety.geofence &&
                     !state_.model->terrain && farthest_ <= longest_) {}

  void filterAll(Agents& back) {
    Contacts contacts(batch_, min_distance_ > 0 ? min_distance_ + 10 * margin_ : 0, farthest_);
    for (size_t i = 0; i < batch_.size && !in_the_open_; ++i) {
      if (isHemmedIn(i)) contacts.suspect(i);
    }
    contacts.forEachSuspect([&](size_t i, std::span<const Vec3> near) { filter(i, near, back); });
  }

 private:
  // Which agents are suspects may differ between processors, so a clear move must be left as it is.
  void filter(size_t i, std::span<const Vec3> near, Agents& back) {
    const Vec3 wanted = batch_.get(batch_.next, i) * dt_;
    if (wanted == Vec3{}) return;
    drawCell(near, wanted);
    if (cellAllows(wanted, margin_) && (in_the_open_ || !isHemmedIn(i))) return;

    from_ = batch_.pointOf(i);
    const Vec3 move = safeMoveFor(limited(wanted, longest_));
    const size_t row = batch_.first + i;
    const Vec3 velocity = move == wanted ? batch_.get(batch_.next, i) : move / dt_;
    for (int axis = 0; axis < state_.model->space.dimensions(); ++axis) {
      back.position[axis][row] = batch_.agents.position[axis][row] +
                                 static_cast<uint32_t>(static_cast<int64_t>(fractions(move, axis)));
      back.velocity[axis][row] = static_cast<float>(velocity[axis]) + 0.0F;  // never -0
    }
    if (move != wanted) countCorrection(i, velocity);
  }

  bool isHemmedIn(size_t i) const {
    return farthest_ > longest_ || state_.model->fence->mayBeNear(batch_.pointOf(i), farthest_) ||
           (state_.model->terrain &&
            state_.model->terrain->mayBeNear(batch_.placeOf(i), farthest_));
  }

  void drawCell(std::span<const Vec3> near, Vec3 wanted) {
    const double reach = length(wanted) + 3 * margin_;
    planes_.clear();
    for (const Vec3& offset : near) {
      const double distance = length(offset);
      const double room = std::max((distance - min_distance_) / 2 - rounding_, 0.0);
      if (room < reach) planes_.push_back({offset / distance, room});
    }
    sides_ = planes_.size();
  }

  bool cellAllows(Vec3 move, double margin) const {
    return std::ranges::all_of(std::span(planes_).first(sides_),
                               [&](const Plane& side) { return side.allows(move, margin); });
  }

  // The nearest move would leave two who meet head-on standing for ever, so one that others have
  // all but stopped goes round its worst blocker to the right. The blocker would go the other way.
  Vec3 safeMoveFor(Vec3 wanted) {
    const Vec3 nearest = nearestSafeMove(wanted);
    const double speed = length(wanted);
    if (length(nearest) > kBlocked * speed || cellAllows(wanted * kBlocked, margin_))
      return nearest;
    const auto left_over = [&](const Plane& side) { return side.room - dot(side.normal, wanted); };
    const Plane blocker = std::ranges::min(std::span(planes_).first(sides_), {}, left_over);
    const Vec3 aside = nearestSafeMove(unit(leftOf(blocker.normal)) * -speed);
    return length(aside) > length(nearest) ? aside : nearest;
  }

  // A barrier becomes a plane only once a proposal crosses it.
  Vec3 nearestSafeMove(Vec3 wanted) {
    Vec3 move = wanted;
    for (int proposal = 0; proposal < kMostProposals; ++proposal) {
      const Vec3 stored = rounded(move);
      if (!cellAllows(stored, 0)) {
        if (proposal > 0) break;
      } else if (const std::optional<Plane> barrier = barrierAcross(stored)) {
        planes_.push_back(*barrier);
      } else {
        return move;
      }
      move = nearestAllowed(wanted, planes_, margin_);
      if (!(length(move) <= length(wanted) + 2 * margin_)) break;  // past the cell that was drawn
    }
    return {};
  }

  std::optional<Plane> barrierAcross(Vec3 move) const {
    const std::optional<Plane> fence = state_.model->fence->crossedBy(from_, move);
    return fence || !state_.model->terrain ? fence
                                           : planeOfHit(*state_.model->terrain, from_, move);
  }

  double fractions(Vec3 move, int axis) const {
    return std::floor(move[axis] / state_.model->space.quantum()[axis] + 0.5);
  }

  Vec3 rounded(Vec3 move) const {
    for (int axis = 0; axis < state_.model->space.dimensions(); ++axis)
      move[axis] = fractions(move, axis) * state_.model->space.quantum()[axis];
    return move;
  }

  void countCorrection(size_t i, Vec3 velocity) {
    std::vector<Interventions>& counts = batch_.scratch.output.interventions;
    counts.resize(state_.model->settings.species.size());
    Interventions& count = counts[batch_.agents.species[batch_.first + i]];
    const double most = state_.model->settings.sensing.max_acceleration.value_or(INFINITY) * dt_;
    ++count.corrections;
    if (length(velocity - batch_.velocityOf(i)) > 1.001 * most) ++count.overloads;
  }

  Batch& batch_;
  const WorldState& state_;
  double dt_, min_distance_, rounding_;
  double margin_;     // how far short of a plane a corrected move aims
  double farthest_;   // that any agent of the batch can move
  double longest_;    // that one may
  bool in_the_open_;  // there is nothing but agents to meet

  // Of the agent in hand. The first planes are the sides of its cell, and the rest are barriers.
  Vec3 from_;
  std::vector<Plane>& planes_ = batch_.scratch.safety.planes;
  size_t sides_ = 0;
};

}  // namespace

void keepSafe(Batch& batch) { SafetyFilter(batch).filterAll(*batch.back); }

}  // namespace flockd
