// Sums a law's terms over the neighbours in every population.
#if defined(FLOCKD_PERCEIVE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLOCKD_PERCEIVE_INL_H
#undef FLOCKD_PERCEIVE_INL_H
#else
#define FLOCKD_PERCEIVE_INL_H
#endif

#include "engine/sim/execution/random_streams.h"
#include "engine/sim/laws/law.h"
#include "engine/sim/neighbours/neighbours-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flockd::HWY_NAMESPACE {

template <int D>
struct Sums {
  Vector<D> away, heading, centre;
  Floats heading_count, centre_count;
};

// The rules that a candidate counts for.
struct Zones {
  Mask separation, alignment, cohesion;
};

// Terms has add(sums, pair, zones, frame), and says with kCounts whether it counts neighbours and
// with kFeelsAllRound whether separation ignores the field of view.
template <int D, class Terms, bool kPlainSight>
class Perceiver {
 public:
  static constexpr bool kIsHot = kPlainSight;

  HWY_INLINE Perceiver(const Block& block, const Frame<D>& frame, const Relations& relations)
      : block_(block),
        frame_(frame),
        is_choosy_(!relations.heeds_all || !block.batch.state.reports.empty()),
        view_(block, frame),
        separation2_(frame.squared(block.param(&LaneParams::separation_radius))),
        alignment2_(frame.squared(block.param(Terms::kAlignmentRadius))),
        cohesion2_(frame.squared(block.param(&LaneParams::cohesion_radius))),
        flocks_with_(block.param(relations.flocks_with)),
        keeps_clear_of_(block.param(relations.keeps_clear_of)),
        sums_{frame.read(block.batch.away, block.at), frame.read(block.batch.heading, block.at),
              frame.read(block.batch.centre, block.at), load(&block.batch.heading_count[block.at]),
              load(&block.batch.centre_count[block.at])} {}

  HWY_INLINE void see(const Pair<D>& pair) {
    if constexpr (kPlainSight) {
      const Mask seen = pair.distance2 < alignment2_;
      Terms::add(sums_, pair, {pair.distance2 < separation2_, seen, seen}, frame_);
    } else {
      const Floats seen2 = view_.seenDistance2(pair);
      const Floats felt2 = Terms::kFeelsAllRound ? pair.distance2 : seen2;
      Zones zones{felt2 < separation2_, seen2 < alignment2_, seen2 < cohesion2_};
      if (is_choosy_) {
        const Mask mate = view_.isAmong(flocks_with_, pair);
        zones = {hn::And(view_.isAmong(keeps_clear_of_, pair), zones.separation),
                 hn::And(mate, zones.alignment), hn::And(mate, zones.cohesion)};
      }
      Terms::add(sums_, pair, zones, frame_);
    }
  }

  HWY_INLINE void finish() {
    Batch& batch = block_.batch;
    frame_.write(block_, sums_.away, batch.away);
    frame_.write(block_, sums_.heading, batch.heading);
    frame_.write(block_, sums_.centre, batch.centre);
    if constexpr (Terms::kCounts) {
      block_.write(sums_.heading_count, &batch.heading_count[block_.at]);
      block_.write(sums_.centre_count, &batch.centre_count[block_.at]);
    }
  }

 private:
  const Block& block_;
  const Frame<D>& frame_;
  bool is_choosy_;
  FieldOfView<D> view_;
  Floats separation2_, alignment2_, cohesion2_;
  Words flocks_with_, keeps_clear_of_;
  Sums<D> sums_;
};

// What a law's Terms are unless they say otherwise.
struct UsualTerms {
  static constexpr bool kCounts = false, kFeelsAllRound = false;
  static constexpr PerSpecies<float> LaneParams::*kAlignmentRadius = &LaneParams::alignment_radius;
};

// A neighbour on the very same point adds 0 / 0 to `away`. Looking for that NaN afterwards keeps
// the case out of the neighbour loop.
template <int D>
HWY_INLINE void partCoincident(Batch& batch) {
  for (size_t at = 0; at < batch.size; at += kLanes) {
    if (HWY_LIKELY(none(hn::IsNaN(load(&batch.away[0][at]))))) continue;
    for (size_t i = at; i < std::min(at + kLanes, batch.size); ++i) {
      if (!std::isnan(batch.away[0][i])) continue;
      Batch::put(batch.away, i, directionFromId(batch.agents.id[batch.first + i], D));
    }
  }
}

template <int D, class Terms>
HWY_INLINE void perceive(Batch& batch) {
  for (Batch::Vectors* sum : {&batch.away, &batch.heading, &batch.centre}) batch.clear(*sum);
  if constexpr (Terms::kCounts) {
    batch.clear(batch.heading_count);
    batch.clear(batch.centre_count);
  }
  const PopulationParams& params = batch.params;
  for (uint32_t other = 0; other < params.relations.size(); ++other) {
    const Relations& relations = params.relations[other];
    const AgentGrid& observed = batch.state.perceived(other);
    if (&observed == &batch.grid && params.plain_sight) {
      visitNeighbours<D, Perceiver<D, Terms, true>>(batch, observed, params.reach, relations);
    } else if (relations.flocks_with.used() || relations.keeps_clear_of.used()) {
      const double radius =
          relations.flocks_with.used() ? params.reach : params.lanes.separation_radius.largest;
      visitNeighbours<D, Perceiver<D, Terms, false>>(batch, observed, radius, relations);
    }
  }
  partCoincident<D>(batch);
}

// For laws of constant speed: full speed in the wished direction, or straight on if there is none.
template <int D>
HWY_INLINE void headFor(const Block& block, const Vector<D>& wished) {
  Batch& batch = block.batch;
  const Vector<D> direction = choose(dot(wished, wished) > all(0), wished, block.velocity<D>());
  store(withLength(direction, block.param(&LaneParams::max_speed)), batch.next, block.at);
  if (HWY_LIKELY(none(hn::And(block.used(), dot(direction, direction) == all(0))))) return;
  for (size_t i = block.at; i < block.at + block.size; ++i) {
    if (batch.get(batch.next, i) != Vec3{}) continue;
    const Vec3 own = directionFromId(batch.agents.id[batch.first + i], D);
    Batch::put(batch.next, i, own * batch.speciesOf(i).max_speed);
  }
}

}  // namespace flockd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
