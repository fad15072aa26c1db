// The neighbour loop. A block of observers fills the lanes, and each candidate is broadcast to all
// of them in the grid's sorted order. So a lane meets the same neighbours in the same order at
// any vector width, and nothing is summed across lanes.
#if defined(FLOCKD_NEIGHBOURS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLOCKD_NEIGHBOURS_INL_H
#undef FLOCKD_NEIGHBOURS_INL_H
#else
#define FLOCKD_NEIGHBOURS_INL_H
#endif

#include <limits>

#include "engine/sim/neighbours/candidates-inl.h"
#include "engine/sim/neighbours/field_of_view-inl.h"
#include "engine/sim/neighbours/shortlist-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flockd::HWY_NAMESPACE {

// Adding a slice of this to the squared distances puts one lane infinitely far away.
constexpr auto kOneFarLane = [] {
  std::array<float, 2 * kLanes> table{};
  table[kLanes] = std::numeric_limits<float>::infinity();
  return table;
}();

// Shows a block its candidates.
template <bool kIsCube, class Visitor, int D, class Context>
HWY_INLINE void visitBlock(const Block& block, const Frame<D>& frame, auto candidates,
                           Context& context) {
  Visitor visitor(block, frame, context);
  Words own[D];  // NOLINT(modernize-avoid-c-arrays): as in Vector
  FLOCKD_FOR_AXES(0)
  own[axis] = load(&block.batch.agents.position[frame.axes[axis]][block.index()]);
  const auto pair_with = [&](size_t other) FLOCKD_INLINE_LAMBDA {
    Pair<D> pair;
    pair.other = other;
    FLOCKD_FOR_AXES(0) {
      // Overflow makes this the shortest way round a torus.
      const Words fractions = allWords(frame.positions[axis][other]) - own[axis];
      pair.offset[axis] = hn::ConvertTo(kFloats, hn::BitCast(kInts, fractions));
      if (axis > 0 && !kIsCube) pair.offset[axis] *= all(frame.scale[axis]);
    }
    pair.distance2 = pair.offset[0] * pair.offset[0];
    FLOCKD_FOR_AXES(1)
    pair.distance2 = fused(pair.offset[axis], pair.offset[axis], pair.distance2);
    return pair;
  };
  candidates.forEach([&](size_t other) FLOCKD_INLINE_LAMBDA { visitor.see(pair_with(other)); },
                     [&]() FLOCKD_INLINE_LAMBDA {
                       for (size_t lane = 0; lane < block.size; ++lane) {
                         Pair<D> pair = pair_with(block.index() + lane);
                         pair.distance2 += load(&kOneFarLane[kLanes - lane]);
                         visitor.see(pair);
                       }
                     });
  visitor.finish();
}

// A visitor says so if it is worth a second copy of the loop, for worlds with equal sides.
template <class Visitor>
constexpr bool kIsHot = requires {
  requires Visitor::kIsHot;
};

// And if a candidate costs it so much that sifting them pays, as it does for any visitor in 3-D.
template <class Visitor>
constexpr bool kIsCostly = requires {
  requires Visitor::kIsCostly;
};

// For each block of the batch that may have someone of `observed` within `radius`: makes a
// Visitor(block, frame, context), calls its see(pair) for each candidate, and then its finish().
// The visitor tests the distance. Returns whether there was such a block.
template <int D, class Visitor, class Context>
HWY_NOINLINE bool visitNeighbours(Batch& batch, const AgentGrid& observed, double radius,
                                  Context& context) {
  const Frame<D> frame(batch, observed);
  bool any = false;
  for (Candidates candidates(batch, observed, radius); candidates.next(); any = true) {
    const Block block = candidates.block();
    const uint32_t own = &observed == &batch.grid ? block.index() : UINT32_MAX;
    const auto chosen = [&]() HWY_ATTR {
      const WholeRuns runs{candidates.runs(), {own, static_cast<uint32_t>(own + block.size)}};
      if constexpr (D == 3 || kIsCostly<Visitor>) {
        return sift(block, frame, runs, static_cast<float>(radius));
      } else {
        return runs;
      }
    }();
    if (kIsHot<Visitor> && frame.is_cube) {
      visitBlock<kIsHot<Visitor>, Visitor>(block, frame, chosen, context);
    } else {
      visitBlock<false, Visitor>(block, frame, chosen, context);
    }
  }
  return any;
}

}  // namespace flockd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
