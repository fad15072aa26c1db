// Those who stay in a row are nearly in order. Exchanges between neighbours, made in lanes, fix
// most of it, insertion does the rest, and the arrivals are merged in.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/sim/neighbours/row_sort.cpp"
#include "engine/sim/neighbours/row_sort.h"

#include <hwy/contrib/sort/vqsort.h>
#include <hwy/foreach_target.h>

#include "engine/sim/lanes/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flockd::HWY_NAMESPACE {

// Agents in the order so far. Before the first stands a position of 0, and after the last a
// vector of the largest, so that no pass needs to mind the ends.
struct Line {
  static constexpr size_t wordsFor(size_t most) { return 2 * (most + 3 * kLanes); }

  HWY_INLINE Line(uint32_t* words, size_t most)
      : along(words + kLanes), index(along + wordsFor(most) / 2) {
    hn::StoreU(allWords(0), kWords, words);
  }

  HWY_INLINE void endAt(size_t count) const {
    hn::StoreU(allWords(UINT32_MAX), kWords, along + count);
  }

  uint32_t *along, *index;
};

// Calls visit(first, stay, present) for each vector of agents of a row.
HWY_INLINE void forEachStay(const RowView& view, OldRow row, auto visit) {
  const auto [first, second] = view.layout.extent(row.key, row.key);
  const Words first_low = allWords(first.low), first_width = allWords(first.high - first.low);
  const Words second_low = allWords(second.low), second_width = allWords(second.high - second.low);
  const uint32_t *firsts = view.first, *seconds = view.second;
  for (uint32_t i = row.begin; i < row.end; i += kLanes) {
    const auto left = hn::Or(load(firsts + i) - first_low > first_width,
                             load(seconds + i) - second_low > second_width);
    const Mask present = hn::FirstN(kFloats, std::min<size_t>(row.end - i, kLanes));
    visit(i, hn::AndNot(hn::RebindMask(kFloats, left), present), present);
  }
}

size_t listMovers(const RowView& view, OldRow row, uint32_t* movers) {
  size_t count = 0;
  forEachStay(view, row, [&](uint32_t i, Mask stay, Mask present) FLOCKD_INLINE_LAMBDA {
    count += appendIf(hn::AndNot(stay, present), hn::Iota(kWords, i), movers + count);
  });
  return count;
}

HWY_INLINE size_t listStayers(const RowView& view, OldRow row, Line line) {
  size_t count = 0;
  forEachStay(view, row, [&, along = view.along](uint32_t i, Mask stay, Mask) FLOCKD_INLINE_LAMBDA {
    appendIf(stay, load(along + i), line.along + count);
    count += appendIf(stay, hn::Iota(kWords, i), line.index + count);
  });
  line.endAt(count);
  return count;
}

// Orders each pair whose first place has this parity. Returns how many agents it moved.
HWY_INLINE size_t exchangePairs(Line from, Line to, size_t count, uint32_t parity) {
  const auto leads = hn::And(hn::Iota(kWords, 0), allWords(1)) == allWords(parity);
  size_t moved = 0;
  for (size_t i = 0; i < count; i += kLanes) {
    const Words own = load(from.along + i);
    const Words along = hn::IfThenElse(leads, hn::Min(own, load(from.along + i + 1)),
                                       hn::Max(own, load(from.along + i - 1)));
    const Words partner = hn::IfThenElse(leads, load(from.index + i + 1), load(from.index + i - 1));
    hn::StoreU(along, kWords, to.along + i);
    hn::StoreU(hn::IfThenElse(along != own, partner, load(from.index + i)), kWords, to.index + i);
    moved += hn::CountTrue(kWords, along != own);
  }
  to.endAt(count);
  return moved;
}

// The first place from `at` on whose position is in this relation to the one before it, or `count`.
HWY_INLINE size_t findPair(const uint32_t* along, size_t at, size_t count, auto relation) {
  for (; at < count; at += kLanes) {
    const intptr_t lane =
        hn::FindFirstTrue(kWords, relation(load(along + at), load(along + at - 1)));
    if (lane >= 0) return std::min(at + lane, count);
  }
  return count;
}

// False if it gave up, because the line is far from sorted.
HWY_INLINE bool sortByInsertion(Line line, size_t count) {
  const auto descends = [](Words own, Words last) FLOCKD_INLINE_LAMBDA { return own < last; };
  const uint32_t* before = line.along - 1;
  size_t budget = 8 * count;
  for (size_t i = 0; (i = findPair(line.along, i, count, descends)) < count;) {
    for (; line.along[i] < before[i]; ++i) {
      const uint32_t along = line.along[i], index = line.index[i];
      size_t to = i;
      for (; along < before[to]; --to) {
        line.along[to] = line.along[to - 1];
        line.index[to] = line.index[to - 1];
      }
      line.along[to] = along;
      line.index[to] = index;
      if (i - to > budget) return false;
      budget -= i - to;
    }
  }
  return true;
}

HWY_NOINLINE void sortAfresh(Line line, size_t count, Column<uint64_t>& sort_keys) {
  sort_keys.resize(count);
  for (size_t i = 0; i < count; ++i) sort_keys[i] = uint64_t{line.along[i]} << 32 | line.index[i];
  sorterOfThisThread()(sort_keys.data(), count, hwy::SortAscending());
  for (size_t i = 0; i < count; ++i) {
    line.along[i] = sort_keys[i] >> 32;
    line.index[i] = static_cast<uint32_t>(sort_keys[i]);
  }
}

// The loop has no branch to mispredict: each round passes a vector of stayers, or those before the
// next arrival and then that one.
HWY_INLINE void merge(Line stayers, size_t count, std::span<const Mover> arrivals, uint32_t* along,
                      uint32_t* index) {
  size_t stayer = 0, arrival = 0;
  const auto copy_stayers = [&]() FLOCKD_INLINE_LAMBDA {
    hn::StoreU(load(stayers.along + stayer), kWords, along + stayer + arrival);
    hn::StoreU(load(stayers.index + stayer), kWords, index + stayer + arrival);
  };
  const auto put_arrival = [&] {
    along[stayer + arrival] = arrivals[arrival].along;
    index[stayer + arrival] = arrivals[arrival].index;
  };
  while (stayer < count && arrival < arrivals.size()) {
    copy_stayers();
    const size_t passed =
        hn::CountTrue(kWords, load(stayers.along + stayer) < allWords(arrivals[arrival].along));
    stayer += passed;
    put_arrival();
    arrival += passed < kLanes ? 1 : 0;
  }
  for (; stayer < count; stayer += kLanes) copy_stayers();
  for (; arrival < arrivals.size(); ++arrival) put_arrival();
}

HWY_INLINE void orderTiesById(const uint32_t* along, size_t count, const uint32_t* ids,
                              uint32_t* order) {
  const auto ties = [](Words own, Words before) FLOCKD_INLINE_LAMBDA { return own == before; };
  for (size_t past = 1; (past = findPair(along, past, count, ties)) < count;) {
    const size_t first = past - 1;
    while (past < count && along[past] == along[first]) ++past;
    std::sort(order + first, order + past,
              [ids](uint32_t a, uint32_t b) { return ids[a] < ids[b]; });
  }
}

size_t sortRow(const RowView& view, OldRow row, std::span<const Mover> arrivals, RowMemory& memory,
               uint32_t* order) {
  constexpr int kMostExchanges = 12;
  constexpr size_t kAgentsPerInsertion = 24;  // an exchange of so many costs as much
  const size_t most = row.end - row.begin + arrivals.size();
  const size_t words = Line::wordsFor(most);
  if (memory.lines.size() < 2 * words) memory.lines = Column<uint32_t>(2 * words + 1024);
  Line line(memory.lines.data(), most), spare(memory.lines.data() + words, most);
  const size_t stayers = listStayers(view, row, line);
  for (int pass = 0; kLanes > 1 && stayers > kLanes && pass < kMostExchanges; ++pass) {
    const size_t moved = exchangePairs(line, spare, stayers, pass % 2);
    std::swap(line, spare);
    if (pass > 0 && moved * kAgentsPerInsertion < stayers) break;
  }
  if (!sortByInsertion(line, stayers)) sortAfresh(line, stayers, memory.sort_keys);
  merge(line, stayers, arrivals, spare.along, order);
  orderTiesById(spare.along, stayers + arrivals.size(), view.ids, order);
  return stayers + arrivals.size();
}

}  // namespace flockd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
const hwy::Sorter& flockd::sorterOfThisThread() {
  thread_local const hwy::Sorter sorter;
  return sorter;
}

flockd::RowPasses flockd::rowPasses(Simd simd) {
  return {FLOCKD_TARGET(simd, listMovers), FLOCKD_TARGET(simd, sortRow)};
}
#endif
