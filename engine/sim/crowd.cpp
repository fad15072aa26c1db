// Between two steps few agents change row, and the rest stay nearly in order. So the sort takes
// the movers out, mends each row by insertion, and merges the movers in where they now belong.
#include "engine/sim/crowd.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "engine/sim/execution.h"

namespace flockd {
namespace {

constexpr size_t kBandAgents = 4096, kCopyAgents = 256;

// A position along the row above an index, so that one comparison orders two agents.
using Ticket = uint64_t;
Ticket ticket(uint32_t along, uint32_t index) { return Ticket{along} << 32 | index; }

// The position columns as a layout sees them.
struct RowView {
  RowView(const Agents& agents, const RowLayout& row_layout)
      : layout(row_layout),
        along(agents.position[layout.axes()[0]].data()),
        first(agents.position[layout.axes()[1]].data()),
        second(agents.hasDepth() ? agents.position[layout.axes()[2]].data() : first) {}

  // In 2-D there is one row on the second side, so any column serves for it.
  uint32_t keyOf(size_t i) const { return layout.keyAt(first[i], second[i]); }

  RowLayout layout;
  const uint32_t *along, *first, *second;
};

// Tells whether an agent is still in a row, with no multiplication.
struct RowTest {
  RowTest(const RowView& of_view, uint32_t key) : first(of_view.first), second(of_view.second) {
    const auto extent = of_view.layout.extent(key);
    for (int side = 0; side < 2; ++side) {
      low[side] = extent[side].low;
      width[side] = extent[side].high - extent[side].low;
    }
  }

  size_t holds(size_t i) const {
    return static_cast<size_t>(first[i] - low[0] <= width[0]) &
           static_cast<size_t>(second[i] - low[1] <= width[1]);
  }

  const uint32_t *first, *second;
  std::array<uint32_t, 2> low{}, width{};
};

bool tied(Ticket a, Ticket b) { return a >> 32 == b >> 32; }

// This and the next return false if surely no two are tied.
bool sortNearlySorted(Ticket* tickets, size_t count) {
  size_t budget = 32 * count;
  bool ties = false;
  for (size_t i = 1; i < count; ++i) {
    const Ticket moving = tickets[i];
    if ((tickets[i - 1] | UINT32_MAX) < moving) continue;
    size_t to = i;
    for (; to > 0 && moving < tickets[to - 1]; --to) tickets[to] = tickets[to - 1];
    tickets[to] = moving;
    ties |= to > 0 && tied(tickets[to - 1], moving);
    if (i - to > budget) {
      std::sort(tickets, tickets + count);
      return true;
    }
    budget -= i - to;
  }
  return ties;
}

// There is room behind the tickets for the arrivals.
bool mergeArrivals(Ticket* tickets, size_t count, std::span<const Crowd::Mover> arrivals) {
  const size_t total = count + arrivals.size();
  bool ties = false;
  for (size_t left = arrivals.size(); left > 0; --left) {
    const Ticket arriving = ticket(arrivals[left - 1].along, arrivals[left - 1].index);
    for (; count > 0 && arriving < tickets[count - 1]; --count) {
      tickets[count - 1 + left] = tickets[count - 1];
    }
    tickets[count + left - 1] = arriving;
    ties |= (count > 0 && tied(tickets[count - 1], arriving)) ||
            (count + left < total && tied(tickets[count + left], arriving));
  }
  return ties;
}

void orderTiesById(Ticket* tickets, Ticket* end, const uint32_t* ids) {
  while ((tickets = std::adjacent_find(tickets, end, tied)) != end) {
    Ticket* past = std::find_if(tickets, end, [&](Ticket other) { return !tied(*tickets, other); });
    std::ranges::sort(tickets, past, {}, [ids](Ticket of) { return ids[uint32_t(of)]; });
    tickets = past;
  }
}

// The columns that a sort copies. All hold four bytes an agent.
class Copier {
 public:
  Copier(const Agents& from, Agents& to, bool one_species) {
    forEachColumn(
        [&](auto /*name*/, const auto& source, auto& target) {
          static_assert(sizeof source[0] == kBytes);
          if (source.empty() || (one_species && static_cast<const void*>(&source) == &from.species))
            return;
          columns_.push_back({reinterpret_cast<const char*>(source.data()),
                              reinterpret_cast<char*>(target.data())});
        },
        from, to);
  }

  // The copy waits on memory, so its lines are asked for while the order is worked out.
  // It must be inlined: g++ drops a call that only prefetches.
  [[gnu::always_inline]] void prefetch(size_t from, size_t to) const {
    for (const auto& [source, target] : columns_) {
      __builtin_prefetch(source + from * kBytes, 0, 2);
      __builtin_prefetch(target + to * kBytes, 1, 2);
    }
  }

  void copy(std::span<const Ticket> order, size_t output) const {
    for (const auto [source, target] : columns_) {
      char* to = target + output * kBytes;
#pragma GCC unroll 8
      for (const Ticket from : order) {
        std::memcpy(to, source + (from & UINT32_MAX) * kBytes, kBytes);
        to += kBytes;
      }
    }
  }

 private:
  static constexpr size_t kBytes = 4;
  struct Pair {
    const char* source;
    char* target;
  };
  std::vector<Pair> columns_;
};

size_t listStayers(const RowView& view, uint32_t key, uint32_t begin, uint32_t end,
                   const Copier& copier, size_t output, Ticket* tickets) {
  constexpr uint32_t kLine = 16;  // agents in a cache line
  const RowTest row(view, key);
  const uint32_t* along = view.along;
  size_t stayers = 0;
  for (uint32_t line = begin; line < end; line += kLine) {
    copier.prefetch(line, output + stayers);
    for (size_t i = line, stop = std::min(line + kLine, end); i < stop; ++i) {
      tickets[stayers] = ticket(along[i], i);
      stayers += row.holds(i);
    }
  }
  return stayers;
}

}  // namespace

void Crowd::erase(std::span<const uint32_t> ascending_indices) {
  if (ascending_indices.empty()) return;
  // The last agent fills each gap, and the next sort finds it out of place like any that has moved.
  size_t count = size();
  for (auto gap = ascending_indices.rbegin(); gap != ascending_indices.rend(); ++gap)
    edit().set(*gap, front_.get(--count));
  forEachColumn([count](auto, auto& column) { column.resize(std::min(column.size(), count)); },
                front_);
  for (auto start = grid_.starts.rbegin(); start != grid_.starts.rend() && *start > count; ++start)
    *start = count;
}

void Crowd::swapBuffers() {
  std::swap(edit().position, back_.position);
  std::swap(front_.velocity, back_.velocity);
  std::swap(front_.energy, back_.energy);
}

void Crowd::sort(const RowLayout& layout, bool one_species) {
  if (layout != grid_.layout || grid_.starts.back() > size()) {
    grid_ = {layout};
  } else if (sorted_) {
    return;
  }
  forEachColumn([](auto, auto& back, auto& front) { back.resize(front.size()); }, back_, front_);
  cutIntoBands();
  inParallel(bands_.size(), 1, [&](size_t begin, size_t end) {
    for (size_t band = begin; band < end; ++band) findMovers(bands_[band]);
  });
  deliverMovers();
  inParallel(bands_.size(), 1, [&](size_t begin, size_t end) {
    for (size_t band = begin; band < end; ++band) sortBand(bands_[band], one_species);
  });

  std::swap(front_, back_);
  if (one_species) std::swap(front_.species, back_.species);
  grid_.keys.clear();
  grid_.starts.clear();
  for (const Band& band : bands_) {
    grid_.keys.insert(grid_.keys.end(), band.keys.begin(), band.keys.end());
    grid_.starts.insert(grid_.starts.end(), band.starts.begin(), band.starts.end());
  }
  grid_.starts.push_back(static_cast<uint32_t>(size()));
  sorted_ = true;
}

void Crowd::cutIntoBands() {
  size_t bands = 0, row = 0;
  do {
    if (bands == bands_.size()) bands_.emplace_back();
    Band& band = bands_[bands++];
    band.first_row = row;
    const size_t full = grid_.starts[row] + kBandAgents;
    row = std::lower_bound(&grid_.starts[row], &grid_.starts.back(), full) - grid_.starts.data();
    band.end_row = row;
  } while (row < grid_.keys.size());
  bands_.resize(bands);
}

void Crowd::findMovers(Band& band) const {
  const RowView view(front_, grid_.layout);
  Column<uint32_t> moved(grid_.starts[band.end_row] - grid_.starts[band.first_row]);
  uint32_t* next = moved.data();
  for (size_t row = band.first_row; row < band.end_row; ++row) {
    const RowTest test(view, grid_.keys[row]);
#pragma GCC unroll 4
    for (size_t i = grid_.starts[row], end = grid_.starts[row + 1]; i < end; ++i) {
      *next = i;
      next += 1 - test.holds(i);
    }
  }
  band.departures = next - moved.data();
  band.arrivals.clear();
  band.outbox.clear();
  for (const uint32_t i : std::span(moved.data(), next)) {
    const uint32_t now = view.keyOf(i);
    const bool stays = now >= grid_.keys[band.first_row] && now <= grid_.keys[band.end_row - 1];
    (stays ? band.arrivals : band.outbox).push_back({now, view.along[i], i});
  }
}

void Crowd::deliverMovers() {
  const auto deliver = [&](const Mover& mover) {
    const auto first_key = [&](const Band& band) { return grid_.keys[band.first_row]; };
    const auto after =
        std::ranges::upper_bound(bands_.begin() + 1, bands_.end(), mover.row, {}, first_key);
    std::prev(after)->arrivals.push_back(mover);
  };
  for (const Band& band : bands_) std::ranges::for_each(band.outbox, deliver);
  const RowView view(front_, grid_.layout);
  for (uint32_t appended = grid_.starts.back(); appended < size(); ++appended) {
    deliver({view.keyOf(appended), view.along[appended], appended});
  }
  size_t output = 0;
  for (Band& band : bands_) {
    band.output = output;
    output += grid_.starts[band.end_row] - grid_.starts[band.first_row];
    output += band.arrivals.size() - band.departures;
  }
}

void Crowd::sortBand(Band& band, bool one_species) {
  std::ranges::sort(band.arrivals, {},
                    [](const Mover& mover) { return ticket(mover.row, mover.along); });
  const RowView view(front_, grid_.layout);
  const Copier copier(front_, back_, one_species);
  Column<Ticket> room(grid_.starts[band.end_row] - grid_.starts[band.first_row] +
                      band.arrivals.size());
  band.keys.clear();
  band.starts.clear();
  size_t output = band.output, waiting = 0, row = band.first_row;
  for (auto arrival = band.arrivals.begin();
       row < band.end_row || arrival != band.arrivals.end();) {
    const uint32_t key = std::min(row < band.end_row ? grid_.keys[row] : UINT32_MAX,
                                  arrival != band.arrivals.end() ? arrival->row : UINT32_MAX);
    Ticket* tickets = room.data() + waiting;
    size_t stayers = 0;
    if (row < band.end_row && grid_.keys[row] == key) {
      stayers = listStayers(view, key, grid_.starts[row], grid_.starts[row + 1], copier,
                            output + waiting, tickets);
      ++row;
    }
    const auto past = std::find_if(arrival, band.arrivals.end(),
                                   [key](const Mover& mover) { return mover.row != key; });
    const std::span<const Mover> arrivals(std::exchange(arrival, past), past);
    const size_t count = stayers + arrivals.size();
    if (count == 0) continue;
    const bool stayers_tie = sortNearlySorted(tickets, stayers);
    if (mergeArrivals(tickets, stayers, arrivals) || stayers_tie)
      orderTiesById(tickets, tickets + count, front_.id.data());
    band.keys.push_back(key);
    band.starts.push_back(static_cast<uint32_t>(output + waiting));
    waiting += count;
    if (waiting < kCopyAgents) continue;
    copier.copy({room.data(), waiting}, output);
    output += std::exchange(waiting, 0);
  }
  copier.copy({room.data(), waiting}, output);
  if (band.arrivals.size() > kBandAgents) band.arrivals = std::vector<Mover>();  // a first sort's
}

}  // namespace flockd
