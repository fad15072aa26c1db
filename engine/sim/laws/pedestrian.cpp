// The collision-free speed model (Tordeux, Chraibi and Seyfried 2016). With gap = d - both radii:
//   direction = unit(wish + sum(push(gap) * -o / d)), turned along a wall that it touches
//   speed = min(max_speed, least gap ahead / time_gap)
// Nobody feels a person on the other side of a wall.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/sim/laws/pedestrian.cpp"
#include <hwy/foreach_target.h>

#include "engine/sim/laws/perceive-inl.h"
#include "engine/sim/terrain/geometry.h"
#include "engine/sim/terrain/terrain.h"

HWY_BEFORE_NAMESPACE();
namespace flockd::HWY_NAMESPACE {

constexpr float kPushAtContact = 3.3F;  // times weights.separation
constexpr float kPushRange = 4;         // in body radii
constexpr float kSidestep = 0.3F;       // of an oncoming person's push: both keep to one side
constexpr float kSqueeze = 0.75F;       // of their width: people turn their shoulders to pass

// One search of a population by a batch of people.
struct Encounter {
  const PerSpecies<uint32_t>& minded;
  const PerSpecies<float>& body_radius;   // of the observed
  const Batch::Values<float>& clearance;  // each observer has no wall within this distance
  Batch::Values<float>& gaps;
};

// What a block of people knows of a candidate. Lengths are in the frame's fractions.
class Walkers {
 public:
  HWY_INLINE Walkers(const Block& of_block, const Frame<2>& of_frame, const Encounter& encounter)
      : block(of_block),
        frame(of_frame),
        radius(block.param(&LaneParams::body_radius) * all(frame.per_length)),
        view_(block, frame),
        others_(encounter.body_radius),
        species_(frame.observed.agents().species.data()),
        sight2_(onlyIf(block.used(), frame.squared(block.param(&LaneParams::perception_radius)))),
        clear2_(frame.squared(load(&encounter.clearance[block.at]))),
        minded_(block.param(encounter.minded)),
        has_walls_(!none(clear2_ < sight2_)) {}

  // The distance at which the two touch.
  HWY_INLINE Floats contact(const Pair<2>& pair) const {
    return radius + all(others_.of(species_[pair.other])) * all(frame.per_length);
  }

  // Those of the lanes that mind the candidate and have it in sight.
  HWY_INLINE Mask noticing(Mask lanes, const Pair<2>& pair) const {
    lanes = hn::And(lanes, hn::And(pair.distance2 < sight2_, view_.isAmong(minded_, pair)));
    if (HWY_LIKELY(!has_walls_)) return lanes;
    const uint32_t doubtful = bitsOf(hn::And(lanes, pair.distance2 >= clear2_));
    if (doubtful == 0) return lanes;
    const Place other = frame.observed.agents().placeOf(pair.other);
    return hn::AndNot(maskOf(walledOff(block, doubtful, other)), lanes);
  }

  const Block& block;
  const Frame<2>& frame;
  Floats radius;

 private:
  static HWY_NOINLINE uint32_t walledOff(Block block, uint32_t lanes, Place other) {
    const Batch& batch = block.batch;
    uint32_t hidden = 0;
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const Vec3 offset = batch.state.space.offset(batch.placeOf(block.at + lane), other);
      if (batch.state.terrain->cast(batch.pointOf(block.at + lane), offset)) hidden |= 1U << lane;
    }
    return hidden;
  }

  FieldOfView<2> view_;
  const PerSpecies<float>& others_;
  const uint32_t* species_;
  Floats sight2_, clear2_;
  Words minded_;
  bool has_walls_;
};

// Sums the pushes into `away`, and those of oncoming people also into `heading`.
struct PushSummer {
  static constexpr bool kIsCostly = true;

  HWY_INLINE PushSummer(const Block& block, const Frame<2>& frame, const Encounter& encounter)
      : walkers(block, frame, encounter),
        per_range(all(1) / (walkers.radius * all(kPushRange))),
        wish(frame.read(block.batch.next, block.at)),
        away(frame.read(block.batch.away, block.at)),
        oncoming(frame.read(block.batch.heading, block.at)) {}

  HWY_INLINE void see(const Pair<2>& pair) {
    const Floats closeness = inverseRoot(pair.distance2);
    Floats push = all(1) - (pair.distance2 * closeness - walkers.contact(pair)) * per_range;
    const Mask felt = walkers.noticing(hn::Or(push > all(0), pair.distance2 == all(0)), pair);
    // The eighth power stands in for the model's exponential.
    push = hn::Min(onlyIf(felt, push), all(1.5F));
    push *= push;
    push *= push;
    const Vector<2> felt_push = pair.offset * onlyIf(felt, push * push * closeness);
    away = away - felt_push;
    const Mask comes_on = dot(walkers.frame.velocityOf(pair.other), wish) <= all(0);
    oncoming = choose(comes_on, oncoming - felt_push, oncoming);
  }
  HWY_INLINE void finish() {
    walkers.frame.write(walkers.block, away, walkers.block.batch.away);
    walkers.frame.write(walkers.block, oncoming, walkers.block.batch.heading);
  }

  Walkers walkers;
  Floats per_range;
  Vector<2> wish, away, oncoming;
};

// Finds the least gap to anyone who is in the way.
struct GapFinder {
  static constexpr bool kIsCostly = true;

  HWY_INLINE GapFinder(const Block& block, const Frame<2>& frame, const Encounter& encounter)
      : walkers(block, frame, encounter),
        output(&encounter.gaps[block.at]),
        direction(frame.read(block.batch.wish, block.at)),
        least(load(output)) {}

  HWY_INLINE void see(const Pair<2>& pair) {
    const Floats contact = walkers.contact(pair),
                 gap = pair.distance2 * inverseRoot(pair.distance2) - contact;
    const Floats aside = direction[0] * pair.offset[1] - direction[1] * pair.offset[0];
    const Mask in_the_way =
        hn::And(dot(direction, pair.offset) > all(0), hn::Abs(aside) < contact * all(kSqueeze));
    least = hn::IfThenElse(walkers.noticing(hn::And(in_the_way, gap < least), pair), gap, least);
  }
  HWY_INLINE void finish() { walkers.block.write(least, output); }

  Walkers walkers;
  float* output;
  Vector<2> direction;
  Floats least;
};

// Shows the visitor everyone to whom the gap may be less than `widest_gap`.
template <class Visitor>
HWY_INLINE void meetOthers(Batch& batch, double widest_gap, const Batch::Values<float>& clearance,
                           Batch::Values<float>& gaps) {
  const LaneParams& lanes = batch.params.lanes;
  for (size_t other = 0; other < batch.state.populations.size(); ++other) {
    const Encounter encounter{batch.params.relations[other].keeps_clear_of,
                              batch.state.populations[other].params.lanes.body_radius, clearance,
                              gaps};
    if (!encounter.minded.used()) continue;
    const double enough = widest_gap + lanes.body_radius.largest + encounter.body_radius.largest;
    visitNeighbours<2, Visitor>(batch, batch.state.perceived(other),
                                std::min<double>(lanes.perception_radius.largest, 1.001 * enough),
                                encounter);
  }
}

// Leaves a unit direction in `wish`, and in `urge` the speed on a free way.
HWY_INLINE void chooseDirections(Batch& batch) {
  for (size_t at = 0; at < batch.size; at += kLanes) {
    const Block block = blockAt(batch, at);
    const Floats top_speed = block.param(&LaneParams::max_speed);
    const Vector<2> wish =
        onlyIf(top_speed > all(0), limit(load<2>(batch.next, at) * (all(1) / top_speed), all(1)));
    const Vector<2> oncoming = load<2>(batch.heading, at);
    const Vector<2> to_the_right =
        onlyIf(hn::Not(hn::IsNaN(oncoming[0])), Vector<2>{{oncoming[1], hn::Neg(oncoming[0])}});
    const Vector<2> push = (load<2>(batch.away, at) + to_the_right * all(kSidestep)) *
                           (block.param(&LaneParams::separation_weight) * all(kPushAtContact));
    store(unit(wish + push), batch.wish, at);
    const Floats zeal2 = hn::Min(hn::Max(dot(wish, wish), dot(push, push)), all(1));
    hn::StoreU(top_speed * hn::Sqrt(zeal2), kFloats, &batch.urge[at]);
  }
}

// The way to the nearest obstacle or edge of a walled world that the body touches.
HWY_INLINE std::optional<Vec3> touchedWall(const Batch& batch, size_t i, double clearance) {
  const WorldState& state = batch.state;
  const Vec3 point = batch.pointOf(i), size = state.space.size();
  const double radius = batch.speciesOf(i).body_radius;
  std::optional<Vec3> nearest;
  if (clearance <= radius) nearest = state.terrain->nearestSurface(point, radius);
  if (state.space.wraps()) return nearest;
  for (const Vec3 way : {Vec3{-point.x, 0}, Vec3{size.x - point.x, 0}, Vec3{0, -point.y},
                         Vec3{0, size.y - point.y}}) {
    if (dot(way, way) < (nearest ? dot(*nearest, *nearest) : radius * radius)) nearest = way;
  }
  return nearest;
}

HWY_INLINE void turnAlongWalls(Batch& batch, const Batch::Values<float>& clearance) {
  if (batch.state.space.wraps() && batch.near_solids.empty()) return;
  for (size_t i = 0; i < batch.size; ++i) {
    const std::optional<Vec3> wall = touchedWall(batch, i, clearance[i]);
    if (!wall) continue;
    const Vec3 normal = -unit(*wall);
    const double depth = 1 - length(*wall) / batch.speciesOf(i).body_radius;
    Batch::put(batch.wish, i, unit(slideAlong(batch.get(batch.wish, i), normal) + normal * depth));
  }
}

// The gap, in fractions, beyond which a person walks freely.
HWY_INLINE Floats freeGap(const Block& block, float per_length) {
  const Floats ticks = all(static_cast<float>(2 * block.batch.state.settings.dt));
  return block.param(&LaneParams::max_speed) * hn::Max(block.param(&LaneParams::time_gap), ticks) *
         all(per_length);
}

void walkInLanes(Batch& batch) {
  const LaneParams& lanes = batch.params.lanes;
  const Frame<2> frame(batch, batch.grid);
  const auto dt = static_cast<float>(batch.state.settings.dt);
  Batch::Values<float> clearance, gaps;
  clearance.fill(INFINITY);
  for (const NearSolid& near : batch.near_solids)
    clearance[near.agent] = std::max(near.clearance, 0.0F);

  batch.clear(batch.away);
  batch.clear(batch.heading);
  meetOthers<PushSummer>(batch, kPushRange * lanes.body_radius.largest, clearance, gaps);
  partCoincident<2>(batch);
  chooseDirections(batch);
  turnAlongWalls(batch, clearance);

  for (size_t at = 0; at < batch.size; at += kLanes)
    hn::StoreU(freeGap(blockAt(batch, at), frame.per_length), kFloats, &gaps[at]);
  const float widest_gap = lanes.max_speed.largest * std::max(lanes.time_gap.largest, 2 * dt);
  meetOthers<GapFinder>(batch, widest_gap, clearance, gaps);

  for (size_t at = 0; at < batch.size; at += kLanes) {
    const Block block = blockAt(batch, at);
    const Floats gap = hn::Max(load(&gaps[at]), all(0)) * all(frame.unit_length);
    const Floats wanted = hn::Min(load(&batch.urge[at]), gap / block.param(&LaneParams::time_gap));
    const Floats now = length(block.velocity<2>());
    const Floats speed =
        now + (wanted - now) * all(dt) / hn::Max(block.param(&LaneParams::reaction_time), all(dt));
    // Two who meet may each use half of the gap.
    store(load<2>(batch.wish, at) * hn::Min(speed, gap / all(2 * dt)), batch.next, at);
  }
}

// People with somewhere to go get their wish from the behaviours. The others walk on.
void decidePedestrian(Batch& batch) {
  for (size_t at = 0; at < batch.size; at += kLanes) {
    const Block block = blockAt(batch, at);
    store(withLength(block.velocity<2>(), block.param(&LaneParams::idle_speed)), batch.next, at);
  }
}

}  // namespace flockd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
// Whom a person minds depends on where they want to go, so they perceive in walk().
flockd::LawPasses flockd::pedestrianLaw(const WorldState& state) {
  return {[](Batch&) {}, FLOCKD_TARGET(state.simd, decidePedestrian)};
}

void flockd::walk(Batch& batch) {
  if (batch.params.law == Law::kPedestrian) FLOCKD_TARGET(batch.state.simd, walkInLanes)(batch);
}
#endif
