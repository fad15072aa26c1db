#pragma once

#include <cstdint>
#include <span>

#include "engine/sim/execution/execution.h"
#include "engine/sim/neighbours/row_index.h"
#include "engine/sim/state/agents.h"

namespace hwy {
class Sorter;
}

// Puts one row of a grid back in order after a step.
namespace flockd {

// The position columns as a layout sees them.
struct RowView {
  RowView(const Agents& agents, const RowLayout& row_layout)
      : layout(row_layout),
        ids(agents.id.data()),
        along(agents.position[layout.axes()[0]].data()),
        first(agents.position[layout.axes()[1]].data()),
        second(agents.hasDepth() ? agents.position[layout.axes()[2]].data() : first) {}

  // In 2-D there is one row on the second side, so any column serves for it.
  uint32_t keyOf(size_t i) const { return layout.keyAt(first[i], second[i]); }

  RowLayout layout;
  const uint32_t *ids, *along, *first, *second;
};

// The agents that the last sort put into a row.
struct OldRow {
  uint32_t key = 0, begin = 0, end = 0;
};

// An agent that has left its row. As a 128-bit number it sorts by its new row, and then along it.
struct alignas(16) Mover {
  uint64_t index;
  uint32_t along, row;
};

struct RowMemory {
  Column<uint32_t> lines;
  Column<uint64_t> sort_keys;
};

// Both write indices, perhaps with a vector's worth of rubbish after them, and return how many.
struct RowPasses {
  size_t (*list_movers)(const RowView& view, OldRow row, uint32_t* movers);

  // Those who stayed and the sorted arrivals, in order of position along the row and then of id.
  size_t (*sort)(const RowView& view, OldRow row, std::span<const Mover> arrivals,
                 RowMemory& memory, uint32_t* order);
};

RowPasses rowPasses(Simd simd);

// Making one allocates.
const hwy::Sorter& sorterOfThisThread();

}  // namespace flockd
