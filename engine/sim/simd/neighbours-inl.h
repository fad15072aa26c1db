// The neighbour loop. A block of observers fills the lanes, and each candidate is broadcast to all
// of them in the crowd's sorted order. So a lane meets the same neighbours in the same order at
// any vector width, and nothing is summed across lanes.
#if defined(FLOCKD_NEIGHBOURS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLOCKD_NEIGHBOURS_INL_H
#undef FLOCKD_NEIGHBOURS_INL_H
#else
#define FLOCKD_NEIGHBOURS_INL_H
#endif

#include <limits>

#include "engine/sim/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flockd::HWY_NAMESPACE {

// One candidate, as each observer of a block sees it. An observer is infinitely far from itself.
template <int D>
struct Pair {
  Vector<D> offset;
  Floats distance2;
  uint32_t other;  // an index into the observed crowd
};

// The loop works in its own frame: the axes in the order of the row layout, and lengths in
// fractions of the first of them. This converts.
template <int D>
struct Frame {
  HWY_INLINE Frame(const Batch& batch, const Crowd& observed_crowd)
      : observed(observed_crowd), axes(observed.grid().layout.axes()) {
    const Vec3 quantum = batch.scene.space.quantum();
    unit_length = static_cast<float>(quantum[axes[0]]);
    per_length = static_cast<float>(1 / quantum[axes[0]]);
    for (int axis = 0; axis < D; ++axis) {
      scale[axis] = static_cast<float>(quantum[axes[axis]] / quantum[axes[0]]);
      is_cube &= scale[axis] == 1;
      positions[axis] = observed.agents().position[axes[axis]].data();
      velocities[axis] = observed.agents().velocity[axes[axis]].data();
    }
  }

  HWY_INLINE Floats squared(Floats radius) const {
    const Floats fractions = radius * all(per_length);
    return fractions * fractions;
  }
  HWY_INLINE Vector<D> velocityOf(uint32_t other) const {
    FLOCKD_EACH_AXIS(all(velocities[axis][other]));
  }
  HWY_INLINE Vector<D> read(const auto& columns, size_t i) const {
    FLOCKD_EACH_AXIS(load(columns[axes[axis]].data() + i));
  }
  HWY_INLINE void write(const Block& block, const Vector<D>& value, Batch::Vectors& columns) const {
    for (int axis = 0; axis < D; ++axis) block.write(value[axis], &columns[axes[axis]][block.at]);
  }

  const Crowd& observed;
  std::array<int, 3> axes;
  float unit_length, per_length;
  bool is_cube = true;  // then no axis needs its scale
  std::array<float, D> scale{};
  std::array<const uint32_t*, D> positions{};
  std::array<const float*, D> velocities{};
};

// Moves a cursor along a sorted row, to the first agent that is at `bound` or past it.
HWY_INLINE uint32_t advance(const uint32_t* along, uint32_t cursor, uint32_t end, uint32_t bound) {
  constexpr uint32_t kStride = std::max<uint32_t>(2 * kLanes, 16);
  while (end - cursor >= kStride) {
    size_t passed = 0;
    for (size_t i = 0; i < kStride; i += kLanes)
      passed += hn::CountTrue(kWords, load(along + cursor + i) < allWords(bound));
    cursor += passed;
    if (passed < kStride) return cursor;
    // Few observers among many others take long strides.
    if (end - cursor > 8 * kStride && along[cursor + 8 * kStride] < bound) {
      return std::lower_bound(along + cursor, along + end, bound) - along;
    }
  }
  uint32_t passed = 0;
  for (uint32_t i = cursor; i < end; i += kLanes) {
    passed += hn::CountTrue(
        kWords, hn::And(hn::FirstN(kWords, end - i), load(along + i) < allWords(bound)));
  }
  return cursor + passed;
}

// Lists as the batch's runs, ascending, the agents of its windows that lie in `span` along the row.
HWY_INLINE size_t findRuns(Batch& batch, const uint32_t* along, Interval span) {
  const bool wraps_below = span.low < 0, wraps_above = span.high >= UINT32_MAX;
  Batch::Run* runs = batch.runs.data();
  size_t count = 0;
  const auto add = [&](uint32_t begin, uint32_t end) {
    runs[count] = {begin, end};
    count += begin < end ? 1 : 0;
  };
  for (Batch::Window& window : batch.windows) {
    const uint32_t begin =
        wraps_below ? window.begin : advance(along, window.begin, window.row_end, span.low);
    const uint32_t end =
        wraps_above ? window.row_end : advance(along, window.end, window.row_end, span.high + 1);
    window.begin = begin;
    window.end = end;
    // What lies across the seam is at the other end of the row.
    if (HWY_UNLIKELY(wraps_above))
      add(window.row_begin, advance(along, window.row_begin, begin, span.high + 1));
    add(begin, end);
    if (HWY_UNLIKELY(wraps_below) && end < window.row_end &&
        along[window.row_end - 1] >= static_cast<uint32_t>(span.low)) {
      add(std::lower_bound(along + end, along + window.row_end, static_cast<uint32_t>(span.low)) -
              along,
          window.row_end);
    }
  }
  return count;
}

// Adding a slice of this to the squared distances puts one lane infinitely far away.
constexpr auto kOneFarLane = [] {
  std::array<float, 2 * kLanes> table{};
  table[kLanes] = std::numeric_limits<float>::infinity();
  return table;
}();

// Shows a block the agents of the batch's runs. Its own rows begin at `self`.
template <bool kIsCube, class Visitor, int D, class Context>
HWY_INLINE void visitBlock(const Block& block, const Frame<D>& frame, size_t runs, size_t self,
                           Context& context) {
  Visitor visitor(block, frame, context);
  Words own[D];  // NOLINT(modernize-avoid-c-arrays): as in Vector
  for (int axis = 0; axis < D; ++axis)
    own[axis] = load(&block.batch.agents.position[frame.axes[axis]][block.index()]);
  const auto pair_with = [&](size_t other) HWY_ATTR __attribute__((always_inline)) {
    Pair<D> pair;
    pair.other = other;
    for (int axis = 0; axis < D; ++axis) {
      // Overflow makes this the shortest way round a torus.
      const Words fractions = allWords(frame.positions[axis][other]) - own[axis];
      pair.offset[axis] = hn::ConvertTo(kFloats, hn::BitCast(kInts, fractions));
      if (axis > 0 && !kIsCube) pair.offset[axis] *= all(frame.scale[axis]);
    }
    pair.distance2 = pair.offset[0] * pair.offset[0];
    for (int axis = 1; axis < D; ++axis)
      pair.distance2 = fused(pair.offset[axis], pair.offset[axis], pair.distance2);
    return pair;
  };
  for (Batch::Run *run = block.batch.runs.data(), *last = run + runs; run != last;) {
    const bool holds_self = self >= run->begin && self < run->end;
    for (size_t other = run->begin, end = holds_self ? self : run->end; other < end; ++other)
      visitor.see(pair_with(other));
    if (!holds_self) {
      ++run;
      continue;
    }
    for (size_t lane = 0; lane < block.size; ++lane) {
      Pair<D> pair = pair_with(self + lane);
      pair.distance2 += load(&kOneFarLane[kLanes - lane]);
      visitor.see(pair);
    }
    run->begin = self + block.size;
  }
  visitor.finish();
}

// A visitor says so if it is worth a second copy of the loop, for worlds with equal sides.
template <class Visitor>
constexpr bool kIsHot = requires {
  requires Visitor::kIsHot;
};

// For each block of the batch that may have someone of `observed` within `radius`: makes a
// Visitor(block, frame, context), calls its see(pair) for each candidate, and then its finish().
// The visitor tests the distance. Returns whether there was such a block.
template <int D, class Visitor, class Context>
HWY_NOINLINE bool visitNeighbours(Batch& batch, const Crowd& observed, double radius,
                                  Context& context) {
  const Frame<D> frame(batch, observed);
  const Grid &own = batch.crowd.grid(), &grid = observed.grid();
  const uint32_t* own_along = batch.agents.position[frame.axes[0]].data();
  std::array<uint32_t, 3> reach{};
  for (int axis = 0; axis < D; ++axis)
    reach[axis] = batch.scene.space.reach(frame.axes[axis], radius);

  bool any = false;
  const size_t end = batch.first + batch.size;
  for (size_t i = batch.first, row = own.rowOfAgent(i); i < end; ++row) {
    const size_t row_end = std::min<size_t>(own.starts[row + 1], end);
    const auto extent = own.layout.extent(own.keys[row]);
    grid.findRows({extent[0].widened(reach[1]), extent[1].widened(reach[2])}, batch.rows);
    batch.windows.clear();
    for (const uint32_t near : batch.rows) {
      const uint32_t start = grid.starts[near];
      batch.windows.push_back({start, grid.starts[near + 1], start, start});
    }
    batch.runs.resize(std::max(batch.runs.size(), 3 * batch.windows.size() + 1));
    for (; i < row_end && !batch.windows.empty() && !batch.abandoned(); i += kLanes) {
      const Block block{batch, i - batch.first, std::min(kLanes, row_end - i)};
      const Interval span = Interval{own_along[i], own_along[i + block.size - 1]}.widened(reach[0]);
      const size_t runs = findRuns(batch, frame.positions[0], span);
      if (runs == 0) continue;
      any = true;
      const size_t self = &observed == &batch.crowd ? i : SIZE_MAX;
      if (kIsHot<Visitor> && frame.is_cube) {
        visitBlock<kIsHot<Visitor>, Visitor>(block, frame, runs, self, context);
      } else {
        visitBlock<false, Visitor>(block, frame, runs, self, context);
      }
    }
    i = row_end;
  }
  return any;
}

// Which candidates lie in the observers' fields of view, and which belong to a set of species.
template <int D>
class Eyes {
 public:
  HWY_INLINE Eyes(const Block& block, const Frame<D>& frame)
      : narrow_(block.batch.profile.narrow_view),
        hears_reports_(!block.batch.scene.reports.empty()),
        own_ids_(&block.batch.agents.id[block.index()]),
        ids_(frame.observed.agents().id.data()),
        species_(frame.observed.agents().species.data()),
        memberships_(block.batch.scene.memberships.data()),
        heading_(zero<D>()),
        limit_(all(Traits::kAllRound)) {
    if (!narrow_) return;
    heading_ = unit(frame.read(block.batch.agents.velocity, block.index()));
    limit_ =
        hn::IfThenElse(dot(heading_, heading_) > all(0), block.trait(&Traits::view_limit), limit_);
  }

  // The pair's squared distance, or infinity where it is out of view.
  HWY_INLINE Floats seenDistance2(const Pair<D>& pair) const {
    if (!narrow_) return pair.distance2;
    const Floats ahead = dot(pair.offset, heading_);
    return hn::IfThenElse(ahead * hn::Abs(ahead) >= limit_ * pair.distance2, pair.distance2,
                          all(std::numeric_limits<float>::infinity()));
  }

  // An observer's own report is among no species.
  HWY_INLINE Mask isAmong(Words species_bits, const Pair<D>& pair) const {
    if (hears_reports_)
      species_bits = hn::IfThenZeroElse(load(own_ids_) == allWords(ids_[pair.other]), species_bits);
    const Words bit = allWords(memberships_[species_[pair.other]].bit);
    return hn::RebindMask(kFloats, hn::TestBit(species_bits, bit));
  }

 private:
  bool narrow_, hears_reports_;
  const uint32_t *own_ids_, *ids_, *species_;
  const Membership* memberships_;
  Vector<D> heading_;
  Floats limit_;
};

}  // namespace flockd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
