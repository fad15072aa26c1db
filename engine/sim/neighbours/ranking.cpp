#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/sim/neighbours/ranking.cpp"
#include "engine/sim/neighbours/ranking.h"

#include <hwy/foreach_target.h>

#include "engine/sim/neighbours/neighbours-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flockd::HWY_NAMESPACE {

struct RankingJob {
  Ranking& ranking;
  uint32_t species;
};

template <int D>
class Ranker {
 public:
  HWY_INLINE Ranker(const Block& block, const Frame<D>& frame, const RankingJob& job)
      : block_(block),
        ranking_(job.ranking),
        first_number_(ranking_.first_number),
        species_(job.species),
        is_choosy_(ranking_.goes_on || species_ != kEverySpecies ||
                   !block.batch.state.reports.empty()),
        view_(block, frame),
        passed2_(ranking_.goes_on ? load(&ranking_.passed.distance2[block.at]) : all(-1)),
        passed_(ranking_.goes_on ? load(&ranking_.passed.number[block.at]) : allWords(0)) {
    const Real radius2 = frame.squared(block.param(&SpeciesNumbers::perception_radius));
    for (int k = 0; k < kRanksAtOnce; ++k) {
      distance2_[k] = hn::Min(load(&ranking_.ranks[k].distance2[block.at]), radius2);
      number_[k] = hn::BitCast(kFloats, load(&ranking_.ranks[k].number[block.at]));
    }
  }

  // An insertion sort in each lane. Candidates come in the order of their numbers.
  HWY_INLINE void see(const Pair<D>& pair) {
    const Words number = allWords(first_number_ + pair.other);
    Real distance2 = view_.seenDistance2(pair);
    if (is_choosy_) {
      const Mask follows =
          hn::And(distance2 == passed2_, hn::RebindMask(kFloats, number > passed_));
      const Mask is_new =
          hn::And(hn::Or(distance2 > passed2_, follows), view_.isAmong(allWords(species_), pair));
      distance2 = hn::IfThenElse(is_new, distance2, all(INFINITY));
    }
    for (int k = kRanksAtOnce - 1; k >= 0; --k) {
      const Mask enters = distance2 < distance2_[k];
      if (k + 1 < kRanksAtOnce) put(k + 1, enters, distance2_[k], number_[k]);
      put(k, enters, distance2, hn::BitCast(kFloats, number));
    }
  }

  HWY_INLINE void finish() {
    for (int k = 0; k < kRanksAtOnce; ++k) {
      block_.write(distance2_[k], &ranking_.ranks[k].distance2[block_.at]);
      block_.write(hn::BitCast(kWords, number_[k]), &ranking_.ranks[k].number[block_.at]);
    }
  }

 private:
  HWY_INLINE void put(int rank, Mask lanes, Real distance2, Real number) {
    distance2_[rank] = hn::IfThenElse(lanes, distance2, distance2_[rank]);
    number_[rank] = hn::IfThenElse(lanes, number, number_[rank]);
  }

  const Block& block_;
  Ranking& ranking_;
  uint32_t first_number_, species_;
  bool is_choosy_;
  FieldOfView<D> view_;
  Real passed2_;
  Words passed_;
  Vector<kRanksAtOnce> distance2_, number_;
};

template <int D>
void rankInLanes(Batch& batch, const AgentGrid& observed, uint32_t species, Ranking& ranking) {
  const RankingJob job{ranking, species};
  visitNeighbours<D, Ranker<D>>(batch, observed,
                                batch.params[&SpeciesNumbers::perception_radius].largest, job);
}

}  // namespace flockd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flockd {

void Ranking::start(const Batch& batch, bool after_the_last) {
  goes_on = after_the_last;
  if (goes_on) passed = ranks.back();
  // In pieces of a fixed size, which need no call.
  constexpr size_t kPiece = kWidestVectorBytes / sizeof(float);
  for (size_t at = 0; at < batch.size + kPiece; at += kPiece) {
    for (Rank& rank : ranks) {
      std::fill_n(&rank.distance2[at], kPiece, INFINITY);
      std::fill_n(&rank.number[at], kPiece, kNobody);
    }
  }
  first_number = 0;
}

void rankNeighbours(Batch& batch, const AgentGrid& observed, uint32_t species, Ranking& ranking) {
  FLOCKD_KERNEL(batch.state, rankInLanes)(batch, observed, species, ranking);
  ranking.first_number += observed.size();
}

}  // namespace flockd
#endif
