#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/sim/neighbours/search.cpp"
#include "engine/sim/neighbours/search.h"

#include <hwy/foreach_target.h>

#include <bit>

#include "engine/sim/neighbours/neighbours-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flockd::HWY_NAMESPACE {

// Tests candidates against a Search.
template <int D>
struct Seeker {
  HWY_INLINE Seeker(const Block& of_block, const Frame<D>& of_frame, const Search& search)
      : block(of_block),
        frame(of_frame),
        view(block, frame),
        radius2(frame.squared(block.param(search.radius))),
        anyone(search.species == nullptr),
        species(anyone ? allWords(0) : block.param(*search.species)) {}

  HWY_INLINE Mask finds(const Pair<D>& pair, Real distance2) const {
    const Mask near = distance2 < radius2;
    return anyone ? near : hn::And(near, view.isAmong(species, pair));
  }
  HWY_INLINE Mask sees(const Pair<D>& pair) const { return finds(pair, view.seenDistance2(pair)); }

  const Block& block;
  const Frame<D>& frame;
  FieldOfView<D> view;
  Real radius2;
  bool anyone;
  Words species;
};

struct NearestJob {
  const Search& search;
  Batch::Values<uint32_t>& nearest;
};

template <int D>
struct NearestFinder {
  HWY_INLINE NearestFinder(const Block& block, const Frame<D>& frame, const NearestJob& job)
      : seeker(block, frame, job.search),
        output(&job.nearest[block.at]),
        distance2(seeker.radius2),
        id(allWords(0)),
        index(allWords(kNobody)) {}

  HWY_INLINE void see(const Pair<D>& pair) {
    const Words other_id = allWords(seeker.frame.observed.agents().id[pair.other]);
    const Mask wins_tie =
        hn::And(pair.distance2 == distance2, hn::RebindMask(kFloats, other_id < id));
    const Mask better = hn::And(seeker.sees(pair), hn::Or(pair.distance2 < distance2, wins_tie));
    distance2 = hn::IfThenElse(better, pair.distance2, distance2);
    id = hn::IfThenElse(hn::RebindMask(kWords, better), other_id, id);
    index = hn::IfThenElse(hn::RebindMask(kWords, better), allWords(pair.other), index);
  }
  HWY_INLINE void finish() { seeker.block.write(index, output); }

  Seeker<D> seeker;
  uint32_t* output;
  Real distance2;
  Words id, index;
};

struct ListJob {
  const Search& search;
  const NeighbourVisit& visit;
  std::array<std::vector<uint32_t>, kLanes>& lists;
};

template <int D>
struct Lister {
  HWY_INLINE Lister(const Block& block, const Frame<D>& frame, const ListJob& of_job)
      : seeker(block, frame, of_job.search), job(of_job) {
    for (size_t lane = 0; lane < block.size; ++lane) job.lists[lane].clear();
  }

  HWY_INLINE void see(const Pair<D>& pair) {
    uint32_t lanes = bitsOf(hn::And(seeker.block.used(), seeker.finds(pair, pair.distance2)));
    for (; lanes != 0; lanes &= lanes - 1) job.lists[std::countr_zero(lanes)].push_back(pair.other);
  }
  HWY_INLINE void finish() {
    for (size_t lane = 0; lane < seeker.block.size; ++lane) {
      if (!job.lists[lane].empty()) job.visit(seeker.block.at + lane, job.lists[lane]);
    }
  }

  Seeker<D> seeker;
  const ListJob& job;
};

template <int D>
bool findNearestInLanes(Batch& batch, const Search& search, Batch::Values<uint32_t>& nearest) {
  const NearestJob job{search, nearest};
  return visitNeighbours<D, NearestFinder<D>>(batch, search.observed, search.radius.largest, job);
}

template <int D>
void listInLanes(Batch& batch, const Search& search, const NeighbourVisit& visit) {
  thread_local std::array<std::vector<uint32_t>, kLanes> lists;  // so that a step allocates nothing
  const ListJob job{search, visit, lists};
  visitNeighbours<D, Lister<D>>(batch, search.observed, search.radius.largest, job);
}

}  // namespace flockd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flockd {

bool findNearest(Batch& batch, const Search& search, Batch::Values<uint32_t>& nearest) {
  std::fill_n(nearest.begin(), batch.size, kNobody);
  return FLOCKD_KERNEL(batch.state, findNearestInLanes)(batch, search, nearest);
}

void listNeighbours(Batch& batch, const Search& search, const NeighbourVisit& visit) {
  FLOCKD_KERNEL(batch.state, listInLanes)(batch, search, visit);
}

}  // namespace flockd
#endif
