// Between two steps few agents change row, and the rest stay nearly in order. So the sort takes
// the movers out, mends each row by insertion, and merges the movers in where they now belong.
#include "engine/sim/crowd.h"

#include <algorithm>
#include <utility>

#include "engine/sim/execution.h"

namespace flockd {
namespace {

constexpr size_t kBandAgents = 4096;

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

void sortNearlySorted(Ticket* tickets, size_t count) {
  size_t budget = 32 * count;
  for (size_t i = 1; i < count; ++i) {
    const Ticket moving = tickets[i];
    if (tickets[i - 1] < moving) continue;
    size_t to = i;
    for (; to > 0 && moving < tickets[to - 1]; --to) tickets[to] = tickets[to - 1];
    tickets[to] = moving;
    if (i - to > budget) return std::sort(tickets, tickets + count);
    budget -= i - to;
  }
}

// There is room behind the tickets for the arrivals.
void mergeArrivals(Ticket* tickets, size_t count, std::span<const Crowd::Mover> arrivals) {
  for (size_t left = arrivals.size(); left > 0; --left) {
    const Ticket arriving = ticket(arrivals[left - 1].along, arrivals[left - 1].index);
    for (; count > 0 && arriving < tickets[count - 1]; --count) {
      tickets[count - 1 + left] = tickets[count - 1];
    }
    tickets[count + left - 1] = arriving;
  }
}

void orderTiesById(Ticket* tickets, Ticket* end, const uint32_t* ids) {
  const auto tied = [](Ticket a, Ticket b) { return a >> 32 == b >> 32; };
  while ((tickets = std::adjacent_find(tickets, end, tied)) != end) {
    Ticket* past = std::find_if(tickets, end, [&](Ticket other) { return !tied(*tickets, other); });
    std::ranges::sort(tickets, past, {}, [ids](Ticket of) { return ids[uint32_t(of)]; });
    tickets = past;
  }
}

}  // namespace

void Crowd::erase(std::span<const uint32_t> ascending_indices) {
  if (ascending_indices.empty()) return;
  edit().erase(ascending_indices);
  uint32_t gone = 0;
  for (uint32_t& start : grid_.starts) {
    while (gone < ascending_indices.size() && ascending_indices[gone] < start) ++gone;
    start -= gone;
  }
}

void Crowd::swapBuffers() {
  std::swap(edit().position, back_.position);
  std::swap(front_.velocity, back_.velocity);
  std::swap(front_.energy, back_.energy);
}

void Crowd::sort(const RowLayout& layout) {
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
    for (size_t band = begin; band < end; ++band) sortBand(bands_[band]);
  });

  std::swap(front_, back_);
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
  band.arrivals.clear();
  band.outbox.clear();
  for (size_t row = band.first_row; row < band.end_row; ++row) {
    const uint32_t key = grid_.keys[row];
    for (uint32_t i = grid_.starts[row], end = grid_.starts[row + 1]; i < end; ++i) {
      const uint32_t now = view.keyOf(i);
      if (now == key) continue;
      const bool stays = now >= grid_.keys[band.first_row] && now <= grid_.keys[band.end_row - 1];
      (stays ? band.arrivals : band.outbox).push_back({now, view.along[i], i});
    }
  }
  band.departures = band.arrivals.size() + band.outbox.size();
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

void Crowd::sortBand(Band& band) {
  std::ranges::sort(band.arrivals, {},
                    [](const Mover& mover) { return ticket(mover.row, mover.along); });
  const RowView view(front_, grid_.layout);
  Column<Ticket> tickets(grid_.starts[band.end_row] - grid_.starts[band.first_row] +
                         band.arrivals.size());
  band.keys.clear();
  band.starts.clear();
  size_t count = 0, row = band.first_row;
  for (auto arrival = band.arrivals.begin();
       row < band.end_row || arrival != band.arrivals.end();) {
    const uint32_t key = std::min(row < band.end_row ? grid_.keys[row] : UINT32_MAX,
                                  arrival != band.arrivals.end() ? arrival->row : UINT32_MAX);
    Ticket* row_tickets = tickets.data() + count;
    size_t stayers = 0;
    if (row < band.end_row && grid_.keys[row] == key) {
      for (uint32_t i = grid_.starts[row], end = grid_.starts[row + 1]; i < end; ++i) {
        row_tickets[stayers] = ticket(view.along[i], i);
        stayers += view.keyOf(i) == key ? 1 : 0;
      }
      sortNearlySorted(row_tickets, stayers);
      ++row;
    }
    const auto past = std::find_if(arrival, band.arrivals.end(),
                                   [key](const Mover& mover) { return mover.row != key; });
    const std::span<const Mover> arrivals(std::exchange(arrival, past), past);
    if (stayers + arrivals.size() == 0) continue;
    mergeArrivals(row_tickets, stayers, arrivals);
    orderTiesById(row_tickets, row_tickets + stayers + arrivals.size(), front_.id.data());
    band.keys.push_back(key);
    band.starts.push_back(static_cast<uint32_t>(band.output + count));
    count += stayers + arrivals.size();
  }
  const auto gather = [&](auto /*name*/, auto& to, const auto& from) {
    if (from.empty()) return;
    auto* target = to.data() + band.output;
    const auto* source = from.data();
    const Ticket* order = tickets.data();
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) target[i] = source[static_cast<uint32_t>(order[i])];
  };
  forEachColumn(gather, back_, front_);
  if (band.arrivals.size() > kBandAgents) band.arrivals = std::vector<Mover>();  // a first sort's
}

}  // namespace flockd
