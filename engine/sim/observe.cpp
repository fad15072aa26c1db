#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/sim/observe.cpp"
#include <hwy/foreach_target.h>

#include <utility>

#include "engine/sim/orders.h"
#include "engine/sim/senses.h"
#include "engine/sim/simd/neighbours-inl.h"

#ifndef FLOCKD_OBSERVE_RANKING
#define FLOCKD_OBSERVE_RANKING
namespace flockd {

// For each agent of a batch, its nearest neighbours so far.
struct Ranking {
  struct Rank {
    Batch::Values<float> distance2;
    Batch::Values<uint32_t> number;  // a row, counted through all populations; or kNobody
  };

  std::vector<Rank> ranks;
  uint32_t first_number = 0;  // of the population being searched
};

}  // namespace flockd
#endif

HWY_BEFORE_NAMESPACE();
namespace flockd::HWY_NAMESPACE {

template <int D>
class Ranker {
 public:
  HWY_INLINE Ranker(const Block& block, const Frame<D>& frame, Ranking& ranking)
      : block_(block),
        ranking_(ranking),
        count_(static_cast<int>(ranking.ranks.size())),
        eyes_(block, frame) {
    const Floats radius2 = frame.squared(block.trait(&Traits::perception_radius));
    for (int k = 0; k < count_; ++k) {
      distance2_[k] = hn::Min(load(&ranking.ranks[k].distance2[block.at]), radius2);
      number_[k] = hn::BitCast(kFloats, load(&ranking.ranks[k].number[block.at]));
    }
  }

  // An insertion sort in each lane, from the last rank to the first.
  HWY_INLINE void see(const Pair<D>& pair) {
    const Floats distance2 = eyes_.seenDistance2(pair);
    const Floats number = hn::BitCast(kFloats, allWords(ranking_.first_number + pair.other));
    Mask enters =
        hn::And(eyes_.isAmong(allWords(UINT32_MAX), pair), distance2 < distance2_[count_ - 1]);
    if (none(enters)) return;
    for (int k = count_ - 1; k > 0; --k) {
      const Mask passes = hn::And(enters, distance2 < distance2_[k - 1]);
      put(k, enters, hn::IfThenElse(passes, distance2_[k - 1], distance2),
          hn::IfThenElse(passes, number_[k - 1], number));
      enters = passes;
    }
    put(0, enters, distance2, number);
  }

  HWY_INLINE void finish() {
    for (int k = 0; k < count_; ++k) {
      block_.write(distance2_[k], &ranking_.ranks[k].distance2[block_.at]);
      block_.write(hn::BitCast(kWords, number_[k]), &ranking_.ranks[k].number[block_.at]);
    }
  }

 private:
  HWY_INLINE void put(int rank, Mask lanes, Floats distance2, Floats number) {
    distance2_[rank] = hn::IfThenElse(lanes, distance2, distance2_[rank]);
    number_[rank] = hn::IfThenElse(lanes, number, number_[rank]);
  }

  const Block& block_;
  Ranking& ranking_;
  int count_;
  Eyes<D> eyes_;
  Vector<Observations::kMostNeighbours> distance2_, number_;
};

template <int D>
void rankNeighbours(Batch& batch, const Crowd& observed, Ranking& ranking) {
  visitNeighbours<D, Ranker<D>>(batch, observed, batch.profile.traits.perception_radius.largest,
                                ranking);
}

}  // namespace flockd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flockd {
namespace {

void rankAll(Batch& batch, Ranking& ranking) {
  if (ranking.ranks.empty()) return;
  for (Ranking::Rank& rank : ranking.ranks) {
    rank.distance2.fill(INFINITY);
    rank.number.fill(kNobody);
  }
  ranking.first_number = 0;
  for (uint32_t population = 0; population < batch.scene.populations.size(); ++population) {
    const Crowd& observed = batch.scene.perceived(population);
    FLOCKD_KERNEL(batch.scene, rankNeighbours)(batch, observed, ranking);
    ranking.first_number += observed.size();
  }
}

float* writeRow(float* row, int dimensions, Vec3 where, const Agents& agents, size_t index) {
  for (int axis = 0; axis < dimensions; ++axis) *row++ = static_cast<float>(where[axis]);
  for (int axis = 0; axis < dimensions; ++axis) *row++ = agents.velocity[axis][index];
  *row++ = static_cast<float>(agents.species[index]);
  return row;
}

void writeAgent(const Batch& batch, size_t i, const Ranking& ranking, float* row, uint32_t* ids) {
  const Scene& scene = batch.scene;
  const int dimensions = scene.space.dimensions();
  row = writeRow(row, dimensions, batch.pointOf(i), batch.agents, batch.first + i);
  for (const Ranking::Rank& rank : ranking.ranks) {
    size_t number = rank.number[i], population = 0;
    if (number == kNobody) return;
    while (number >= scene.perceived(population).size())
      number -= scene.perceived(population++).size();
    const Agents& others = scene.perceived(population).agents();
    row = writeRow(row, dimensions, scene.space.offset(batch.placeOf(i), others.placeOf(number)),
                   others, number);
    *ids++ = others.id[number];
  }
}

}  // namespace

Observations observe(const Scene& scene, const Roster& roster, size_t neighbours) {
  const size_t width = 2 * scene.space.dimensions() + 1, each = (1 + neighbours) * width;
  Observations seen{std::vector<float>(roster.size() * each),
                    std::vector(roster.size() * neighbours, kNobody)};
  for (size_t species = width - 1; species < seen.rows.size(); species += width)
    seen.rows[species] = -1;
  Ranking ranking{std::vector<Ranking::Rank>(neighbours)};
  forEachBatch(scene, [&](Batch& batch) {
    bool ranked = false;
    for (size_t i = 0; i < batch.size; ++i) {
      const std::optional<uint32_t> index = roster.indexOf(batch.agents.id[batch.first + i]);
      if (!index) continue;
      if (!std::exchange(ranked, true)) rankAll(batch, ranking);
      writeAgent(batch, i, ranking, &seen.rows[*index * each],
                 seen.neighbor_ids.data() + *index * neighbours);
    }
  });
  return seen;
}

}  // namespace flockd
#endif
