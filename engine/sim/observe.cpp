#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/sim/observe.cpp"
#include <hwy/foreach_target.h>

#include <optional>

#include "engine/sim/orders.h"
#include "engine/sim/senses.h"
#include "engine/sim/simd/neighbours-inl.h"

#ifndef FLOCKD_OBSERVE_RANKING
#define FLOCKD_OBSERVE_RANKING
namespace flockd {

// A search finds so many neighbours, which fit in the registers. More take further searches.
constexpr int kRanksAtOnce = 4;

// For each agent of a batch, its next nearest neighbours so far. Equals go by their numbers.
struct Ranking {
  struct Rank {
    Batch::Values<float> distance2;
    Batch::Values<uint32_t> number;  // a row, counted through all populations; or kNobody
  };

  std::array<Rank, kRanksAtOnce> ranks;
  std::optional<Rank> passed;  // the last that the search before found
  uint32_t first_number = 0;   // of the population being searched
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
        first_number_(ranking.first_number),
        is_choosy_(ranking.passed || !block.batch.scene.reports.empty()),
        eyes_(block, frame),
        passed2_(ranking.passed ? load(&ranking.passed->distance2[block.at]) : all(-1)),
        passed_(ranking.passed ? load(&ranking.passed->number[block.at]) : allWords(0)) {
    const Floats radius2 = frame.squared(block.trait(&Traits::perception_radius));
    for (int k = 0; k < kRanksAtOnce; ++k) {
      distance2_[k] = hn::Min(load(&ranking.ranks[k].distance2[block.at]), radius2);
      number_[k] = hn::BitCast(kFloats, load(&ranking.ranks[k].number[block.at]));
    }
  }

  // An insertion sort in each lane. Candidates come in the order of their numbers.
  HWY_INLINE void see(const Pair<D>& pair) {
    const Words number = allWords(first_number_ + pair.other);
    Floats distance2 = eyes_.seenDistance2(pair);
    if (is_choosy_) {
      const Mask follows =
          hn::And(distance2 == passed2_, hn::RebindMask(kFloats, number > passed_));
      const Mask is_new =
          hn::And(hn::Or(distance2 > passed2_, follows), eyes_.isAmong(allWords(UINT32_MAX), pair));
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
  HWY_INLINE void put(int rank, Mask lanes, Floats distance2, Floats number) {
    distance2_[rank] = hn::IfThenElse(lanes, distance2, distance2_[rank]);
    number_[rank] = hn::IfThenElse(lanes, number, number_[rank]);
  }

  const Block& block_;
  Ranking& ranking_;
  uint32_t first_number_;
  bool is_choosy_;
  Eyes<D> eyes_;
  Floats passed2_;
  Words passed_;
  Vector<kRanksAtOnce> distance2_, number_;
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

void rankNext(Batch& batch, Ranking& ranking) {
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

template <int D>
class Observer {
 public:
  Observer(const Scene& scene, const Roster& roster, size_t neighbours)
      : scene_(scene),
        roster_(roster),
        neighbours_(neighbours),
        seen_{std::vector<float>(roster.size() * (1 + neighbours) * kWidth),
              std::vector(roster.size() * neighbours, kNobody)} {
    for (size_t last = kWidth - 1; last < seen_.rows.size(); last += kWidth) seen_.rows[last] = -1;
  }

  Observations observeAll() && {
    forEachBatch(scene_, [&](Batch& batch) { observeBatch(batch); });
    return std::move(seen_);
  }

 private:
  static constexpr size_t kWidth = 2 * D + 1;

  // The compiler cannot tell that writing a row leaves the columns where they are.
  struct Table {
    explicit Table(const Agents& agents) : species(agents.species.data()) {
      for (int axis = 0; axis < D; ++axis) {
        position[axis] = agents.position[axis].data();
        velocity[axis] = agents.velocity[axis].data();
      }
    }

    const uint32_t* species;
    std::array<const uint32_t*, D> position{};
    std::array<const float*, D> velocity{};
  };

  struct Chosen {
    uint32_t in_batch, in_roster;
  };

  void observeBatch(Batch& batch) {
    chosen_.clear();
    const Table own(batch.agents);
    for (uint32_t i = 0; i < batch.size; ++i) {
      const std::optional<uint32_t> index = roster_.indexOf(batch.agents.id[batch.first + i]);
      if (!index) continue;
      chosen_.push_back({i, *index});
      float* values = write(*index, 0, own, batch.first + i);
      for (int axis = 0; axis < D; ++axis)
        values[axis] =
            static_cast<float>(scene_.space.coordinate(axis, own.position[axis][batch.first + i]));
    }
    Ranking ranking;
    for (size_t done = 0; done < neighbours_ && !chosen_.empty(); ++done) {
      if (done % kRanksAtOnce == 0) {
        if (done > 0) ranking.passed = ranking.ranks.back();
        rankNext(batch, ranking);
      }
      writeNeighbours(batch, ranking.ranks[done % kRanksAtOnce], done);
    }
  }

  void writeNeighbours(const Batch& batch, const Ranking::Rank& rank, size_t place) {
    const Table own(batch.agents);
    const Vec3 quantum = scene_.space.quantum();
    uint32_t first_number = 0;
    for (size_t population = 0; population < scene_.populations.size(); ++population) {
      const Agents& others = scene_.perceived(population).agents();
      const Table table(others);
      for (const auto [i, index] : chosen_) {
        const uint32_t row = rank.number[i] - first_number;
        if (row >= others.size()) continue;
        float* values = write(index, 1 + place, table, row);
        for (int axis = 0; axis < D; ++axis) {
          const uint32_t fractions =
              table.position[axis][row] - own.position[axis][batch.first + i];
          values[axis] = static_cast<float>(static_cast<int32_t>(fractions) * quantum[axis]);
        }
        seen_.neighbor_ids[index * neighbours_ + place] = others.id[row];
      }
      first_number += others.size();
    }
  }

  // Gives the line, whose first values are still to be written.
  HWY_INLINE float* write(size_t index, size_t line, const Table& table, size_t row) {
    float* values = &seen_.rows[(index * (1 + neighbours_) + line) * kWidth];
    for (int axis = 0; axis < D; ++axis) values[D + axis] = table.velocity[axis][row];
    values[kWidth - 1] = static_cast<float>(table.species[row]);
    return values;
  }

  const Scene& scene_;
  const Roster& roster_;
  size_t neighbours_;
  Observations seen_;
  std::vector<Chosen> chosen_;
};

}  // namespace

Observations observe(const Scene& scene, const Roster& roster, size_t neighbours) {
  return scene.space.dimensions() == 2 ? Observer<2>(scene, roster, neighbours).observeAll()
                                       : Observer<3>(scene, roster, neighbours).observeAll();
}

}  // namespace flockd
#endif
