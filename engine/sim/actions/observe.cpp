#include "engine/sim/actions/actions.h"
#include "engine/sim/execution/execution.h"
#include "engine/sim/neighbours/ranking.h"

namespace flockd {
namespace {

void rankNext(Batch& batch, Ranking& ranking, bool after_the_last) {
  ranking.start(batch, after_the_last);
  for (uint32_t population = 0; population < batch.state.populations.size(); ++population)
    rankNeighbours(batch, batch.state.perceived(population), kEverySpecies, ranking);
}

template <int D>
struct Row {
  std::array<float, D> place{}, velocity{};
  float species = -1;
};

// One pass over the memory, where zeroing it and then marking each row would take two.
template <int D>
std::vector<uint8_t> emptyRows(size_t count) {
  static constexpr std::array<Row<D>, 512> kPage{};
  const auto* page = reinterpret_cast<const uint8_t*>(kPage.data());
  const size_t size = count * sizeof(Row<D>);
  std::vector<uint8_t> bytes;
  bytes.reserve(size);
  while (bytes.size() < size)
    bytes.insert(bytes.end(), page, page + std::min(sizeof kPage, size - bytes.size()));
  return bytes;
}

// Plain pointers, as the compiler cannot tell that writing a row leaves the columns where they are.
template <int D>
struct Table {
  Table(const Agents& agents, uint32_t first)
      : first_number(first),
        end_number(first + agents.size()),
        id(agents.id.data()),
        species(agents.species.data()) {
    for (int axis = 0; axis < D; ++axis) {
      position[axis] = agents.position[axis].data();
      velocity[axis] = agents.velocity[axis].data();
    }
  }

  // `place` gives the row's first values, by axis.
  [[gnu::always_inline]] void write(size_t i, Row<D>& row, auto place) const {
    for (int axis = 0; axis < D; ++axis) {
      row.place[axis] = static_cast<float>(place(axis));
      row.velocity[axis] = velocity[axis][i];
    }
    row.species = static_cast<float>(species[i]);
  }

  uint32_t first_number, end_number;
  const uint32_t *id, *species;
  std::array<const uint32_t*, D> position{};
  std::array<const float*, D> velocity{};
};

template <int D>
class Observer {
 public:
  Observer(const WorldState& state, const AgentSelection& selection, size_t neighbours)
      : state_(state),
        selection_(selection),
        neighbours_(neighbours),
        seen_{emptyRows<D>(selection.size() * (1 + neighbours)),
              std::vector<uint8_t>(selection.size() * neighbours * sizeof kNobody, UINT8_MAX)} {
    for (uint32_t population = 0; population < state.populations.size(); ++population) {
      observed_.emplace_back(state.perceived(population).agents(),
                             observed_.empty() ? 0 : observed_.back().end_number);
    }
  }

  Observations observeAll() && {
    for (uint32_t population = 0; population < state_.populations.size(); ++population) {
      const size_t count = state_.populations[population].grid.size();
      const size_t batches = (count + Batch::kCapacity - 1) / Batch::kCapacity;
      inParallel(batches, kBatchesAtOnce, [&](size_t number, size_t end) {
        Batch batch(state_, population);
        forEachBatch(batch, number * Batch::kCapacity, std::min(end * Batch::kCapacity, count),
                     [&](Batch& selected) { observeBatch(selected); });
      });
    }
    return std::move(seen_);
  }

 private:
  // For fewer, fetching the rows from another core's cache costs what that core would save.
  static constexpr size_t kBatchesAtOnce = 4;
  static constexpr size_t kFetchAhead = 8, kCacheLineBytes = 64;

  struct Chosen {
    uint32_t in_batch, in_selection;
  };

  void observeBatch(Batch& batch) {
    std::array<Chosen, Batch::kCapacity> chosen;  // NOLINT(*-member-init): set up to `count`
    size_t count = 0;
    for (uint32_t i = 0; i < batch.size; ++i) {
      chosen[count] = {i, selection_.indexOf(batch.agents.id[batch.first + i])};
      count += chosen[count].in_selection != AgentSelection::kAbsent ? 1 : 0;
    }
    if (count == 0) return;
    Ranking ranking;
    size_t done = 0;
    do {
      if (neighbours_ > 0) rankNext(batch, ranking, done > 0);
      writeRows(batch, std::span(chosen).first(count), ranking, done);
      done += kRanksAtOnce;
    } while (done < neighbours_);
  }

  // The rows of the ranked neighbours, which follow `done` others; with the first, an agent's own.
  void writeRows(const Batch& batch, std::span<const Chosen> chosen, const Ranking& ranking,
                 size_t done) {
    const Table<D> own(batch.agents, 0);
    const Vec3 quantum = state_.model->space.quantum(), origin = state_.model->space.origin();
    const size_t ranks = std::min<size_t>(kRanksAtOnce, neighbours_ - done);
    for (size_t turn = 0; turn < chosen.size(); ++turn) {
      if (turn + kFetchAhead < chosen.size())
        prefetch(chosen[turn + kFetchAhead].in_selection, done);
      const auto [i, index] = chosen[turn];
      Row<D>* rows = rowsOf(index) + done;
      uint32_t* ids = idsOf(index) + done;
      std::array<uint32_t, D> here{};
      for (int axis = 0; axis < D; ++axis) here[axis] = own.position[axis][batch.first + i];
      if (done == 0)
        own.write(batch.first + i, *rows,
                  [&](int axis) { return origin[axis] + here[axis] * quantum[axis]; });
      for (size_t rank = 0; rank < ranks; ++rank) {
        const uint32_t number = ranking.ranks[rank].number[i];
        if (number == kNobody) break;
        const Table<D>* table = observed_.data();
        while (number >= table->end_number) ++table;
        const uint32_t other = number - table->first_number;
        table->write(other, rows[1 + rank], [&](int axis) {
          return static_cast<int32_t>(table->position[axis][other] - here[axis]) * quantum[axis];
        });
        ids[rank] = table->id[other];
      }
    }
  }

  // The selection's order is not the grid's, so each agent's rows are far from the last one's.
  [[gnu::always_inline]] void prefetch(size_t index, size_t done) {
    constexpr size_t kBytes = (1 + kRanksAtOnce) * sizeof(Row<D>);
    const size_t first = (index * (1 + neighbours_) + done) * sizeof(Row<D>);
    for (size_t offset = 0; offset < kBytes + kCacheLineBytes; offset += kCacheLineBytes) {
      const size_t byte = std::min(first + std::min(offset, kBytes - 1), seen_.rows.size() - 1);
      __builtin_prefetch(&seen_.rows[byte], /*for writing*/ 1);
    }
    __builtin_prefetch(idsOf(index) + done, /*for writing*/ 1);
  }

  Row<D>* rowsOf(size_t index) {
    return reinterpret_cast<Row<D>*>(seen_.rows.data()) + index * (1 + neighbours_);
  }
  uint32_t* idsOf(size_t index) {
    return reinterpret_cast<uint32_t*>(seen_.neighbor_ids.data()) + index * neighbours_;
  }

  const WorldState& state_;
  const AgentSelection& selection_;
  size_t neighbours_;
  std::vector<Table<D>> observed_;
  Observations seen_;
};

}  // namespace

Observations observe(const WorldState& state, const AgentSelection& selection, size_t neighbours) {
  return state.model->space.dimensions() == 2
             ? Observer<2>(state, selection, neighbours).observeAll()
             : Observer<3>(state, selection, neighbours).observeAll();
}

}  // namespace flockd
