// Cuts a batch into blocks of observers, and finds for each block the runs of sorted agents that
// may be within a radius. How it cuts may differ between targets: that adds or drops only
// candidates which are out of range, and so changes no bit.
#if defined(FLOCKD_CANDIDATES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLOCKD_CANDIDATES_INL_H
#undef FLOCKD_CANDIDATES_INL_H
#else
#define FLOCKD_CANDIDATES_INL_H
#endif

#include <span>

#include "engine/sim/lanes/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flockd::HWY_NAMESPACE {

// Moves a cursor along ascending values, to the first that is at `bound` or past it.
HWY_INLINE uint32_t advance(const uint32_t* values, uint32_t cursor, uint32_t end, uint32_t bound) {
  constexpr uint32_t kStride = std::max<uint32_t>(2 * kLanes, 16);
  while (end - cursor >= kStride) {
    size_t passed = 0;
    for (size_t i = 0; i < kStride; i += kLanes)
      passed += hn::CountTrue(kWords, load(values + cursor + i) < allWords(bound));
    cursor += passed;
    if (passed < kStride) return cursor;
    // Few observers among many others take long strides.
    if (end - cursor > 8 * kStride && values[cursor + 8 * kStride] < bound) {
      return std::lower_bound(values + cursor, values + end, bound) - values;
    }
  }
  uint32_t passed = 0;
  for (uint32_t i = cursor; i < end; i += kLanes) {
    passed += hn::CountTrue(
        kWords, hn::And(hn::FirstN(kWords, end - i), load(values + i) < allWords(bound)));
  }
  return cursor + passed;
}

// As advance(), within a window's row, and with no branch to mispredict: the last value of each of
// eight vectors tells which of them holds the bound.
HWY_INLINE uint32_t advanceInRow(const uint32_t* values, const Scratch::Window& window,
                                 uint32_t cursor, uint32_t bound) {
  constexpr uint32_t kSpan = 8 * kLanes;
  if (window.row_end - window.row_begin < kSpan)
    return advance(values, cursor, window.row_end, bound);
  const uint32_t last_start = window.row_end - kSpan;
  if (HWY_UNLIKELY(cursor < last_start && values[cursor + kSpan - 1] < bound))
    return advance(values, cursor + kSpan, window.row_end, bound);
  size_t at = std::min(cursor, last_start), vectors = 0;
#pragma GCC unroll 8
  for (size_t i = kLanes; i < kSpan; i += kLanes) vectors += values[at + i - 1] < bound ? 1 : 0;
  at += vectors * kLanes;
  return at + hn::CountTrue(kWords, load(values + at) < allWords(bound));
}

class Candidates {
 public:
  HWY_INLINE Candidates(Batch& batch, const AgentGrid& observed, double radius)
      : batch_(batch),
        scratch_(batch.scratch.search),
        own_(batch.grid.rowIndex()),
        index_(observed.rowIndex()),
        own_along_(batch.agents.position[index_.layout.axes()[0]].data()),
        along_(observed.agents().position[index_.layout.axes()[0]].data()),
        end_(batch.first + batch.size),
        row_(own_.rowOfAgent(batch.first)),
        first_(batch.first),
        windows_end_(first_) {
    for (int axis = 0; axis < batch.world.space.dimensions(); ++axis)
      reach_[axis] = batch.world.space.reach(index_.layout.axes()[axis], radius);
    scratch_.hints.clear();
  }

  // Goes on to the next block that has candidates. False if there is none.
  HWY_INLINE bool next() {
    for (runs_ = {}; runs_.count == 0;) {
      first_ += size_;
      if (first_ >= end_) return false;
      stopIfAbandoned(batch_.abandon);
      if (first_ >= windows_end_ && startRow()) continue;
      size_ = aimed_size_;
      listRuns();
      // A block ahead, so that the pair loop never waits for the search.
      if (first_ + size_ < windows_end_) aimWindows(first_ + size_);
    }
    return true;
  }

  HWY_INLINE Block block() const { return {batch_, first_ - batch_.first, size_, runs_.agents}; }

  // Ascending. The caller may use them up.
  HWY_INLINE std::span<Scratch::Run> runs() const { return {runs_.first, runs_.count}; }

 private:
  struct RunList {
    HWY_INLINE void add(uint32_t begin, uint32_t end) {
      first[count] = {begin, end};
      count += begin < end ? 1 : 0;
      agents += end - begin;
    }

    Scratch::Run* first = nullptr;
    size_t count = 0, agents = 0;
  };

  // With more for each observer, a block of several rows is slower than windows on each row.
  static constexpr size_t kMostCandidatesEach = 10;

  // Meeting so few takes less time than choosing among them. A few predators must still be chosen:
  // every block of their prey would meet them.
  static constexpr size_t kFewCandidates = 16;

  // Either opens the windows of the row that the next agent is in, or makes a block and says so.
  HWY_NOINLINE bool startRow() {
    if (std::max<size_t>(index_.starts.back(), batch_.grid.size()) <= kFewCandidates)
      return takeAll();
    while (own_.starts[row_ + 1] <= first_) ++row_;
    const size_t row_size = own_.starts[row_ + 1] - own_.starts[row_];
    if (4 * row_size < 3 * kLanes && takeShortRows()) return true;

    windows_end_ = std::min<size_t>(own_.starts[row_ + 1], end_);
    scratch_.windows.clear();
    runs_ = {};
    size_t others = 0;
    forEachRowsNear(row_, row_, [&](uint32_t begin, uint32_t end) {
      for (uint32_t row = begin; row < end; ++row) {
        const uint32_t start = index_.starts[row];
        scratch_.windows.push_back({start, index_.starts[row + 1], start, start});
      }
      others += index_.starts[end] - index_.starts[begin];
    });
    makeRoom(3 * scratch_.windows.size());
    is_outnumbered_ = others > 8 * row_size * scratch_.windows.size();
    size_ = windows_end_ - first_;
    if (others > 0) aimWindows(first_);
    return others == 0;
  }

  HWY_INLINE bool takeAll() {
    size_ = std::min(kLanes, end_ - first_);
    makeRoom(0);
    runs_.add(0, index_.starts.back());
    return true;
  }

  // Where agents are scattered a block spans several rows, and meets all of those around them.
  HWY_INLINE bool takeShortRows() {
    size_ = std::min(kLanes, end_ - first_);
    const size_t last_row = advance(own_.starts.data(), row_, own_.keys.size(), first_ + size_) - 1;
    forEachRowsNear(row_, last_row, [&](uint32_t begin, uint32_t end) {
      makeRoom(runs_.count);
      runs_.add(index_.starts[begin], index_.starts[end]);
    });
    return runs_.agents <= kMostCandidatesEach * size_;
  }

  // Calls visit(begin, end) for ascending ranges of the observed rows that are within reach of the
  // observers' rows. Each search starts where the like one for the row before had ended.
  HWY_INLINE void forEachRowsNear(size_t first_row, size_t last_row, auto visit) {
    const auto extent = own_.layout.extent(own_.keys[first_row], own_.keys[last_row]);
    const uint32_t* keys = index_.keys.data();
    const auto rows = static_cast<uint32_t>(index_.keys.size());
    size_t search = 0;
    uint32_t end = 0;
    index_.layout.forEachKeyRange(
        {extent[0].widened(reach_[1]), extent[1].widened(reach_[2])},
        [&](uint32_t low, uint32_t past) HWY_ATTR {
          if (search == scratch_.hints.size()) scratch_.hints.push_back(0);
          uint32_t& begin = scratch_.hints[search++];
          begin = advance(keys, begin > end && keys[begin - 1] < low ? begin : end, rows, low);
          end = advance(keys, begin, rows, past);
          visit(begin, end);
        });
  }

  // A few predators among many prey would meet everyone in the gaps between them.
  HWY_INLINE size_t countToGap(const uint32_t* along, size_t most) const {
    size_t together = 1;
    while (together < most && (along[together] - along[together - 1]) / 2 <= reach_[0]) ++together;
    return together;
  }

  // Moves the windows along their rows, to what the block that starts at `first` can reach.
  HWY_INLINE void aimWindows(size_t first) {
    aimed_size_ = std::min(kLanes, windows_end_ - first);
    if (is_outnumbered_) aimed_size_ = countToGap(own_along_ + first, aimed_size_);
    span_ = Interval{own_along_[first], own_along_[first + aimed_size_ - 1]}.widened(reach_[0]);
    const auto low = static_cast<uint32_t>(std::max<int64_t>(span_.low, 0));
    const auto past = static_cast<uint32_t>(span_.high + 1);
    const bool wraps_above = span_.high >= UINT32_MAX;
    const uint32_t* along = along_;
    for (Scratch::Window& window : scratch_.windows) {
      window.begin = advanceInRow(along, window, window.begin, low);
      window.end = wraps_above ? window.row_end : advanceInRow(along, window, window.end, past);
    }
  }

  HWY_INLINE void listRuns() {
    RunList runs{scratch_.runs.data()};  // a local one stays in registers
    if (HWY_LIKELY(span_.low >= 0 && span_.high < UINT32_MAX)) {
      for (const Scratch::Window& window : scratch_.windows) runs.add(window.begin, window.end);
    } else {
      runs = runsAcrossSeam();
    }
    runs_ = runs;
  }

  // What lies across the seam is at the other end of the row.
  HWY_INLINE RunList runsAcrossSeam() const {
    const auto low = static_cast<uint32_t>(span_.low), past = static_cast<uint32_t>(span_.high + 1);
    RunList runs{scratch_.runs.data()};
    for (const auto [row_begin, row_end, begin, end] : scratch_.windows) {
      if (span_.high >= UINT32_MAX) runs.add(row_begin, advance(along_, row_begin, begin, past));
      runs.add(begin, end);
      if (span_.low < 0 && end < row_end && along_[row_end - 1] >= low)
        runs.add(std::lower_bound(along_ + end, along_ + row_end, low) - along_, row_end);
    }
    return runs;
  }

  HWY_INLINE void makeRoom(size_t runs) {
    if (scratch_.runs.size() <= runs) scratch_.runs.resize(2 * runs + 1);
    runs_.first = scratch_.runs.data();
  }

  Batch& batch_;
  Scratch::Search& scratch_;
  const RowIndex &own_, &index_;
  const uint32_t *own_along_, *along_;
  std::array<uint32_t, 3> reach_{};
  size_t end_, row_;
  size_t first_, size_ = 0;  // of the block
  RunList runs_;
  size_t windows_end_;     // the windows serve the observers before this one
  size_t aimed_size_ = 0;  // of the block that the windows are at
  Interval span_;          // that it reaches along the row
  bool is_outnumbered_ = false;
};

}  // namespace flockd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
