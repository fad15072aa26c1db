#include "engine/sim/state/id_order.h"

#include <algorithm>
#include <numeric>

namespace flockd {

std::vector<uint32_t> ranksById(std::span<const Agents* const> tables) {
  std::vector<uint32_t> ids;
  for (const Agents* table : tables) ids.insert(ids.end(), table->id.begin(), table->id.end());
  if (ids.empty()) return ids;

  uint32_t low = UINT32_MAX, high = 0;
  for (const uint32_t id : ids) low = std::min(low, id), high = std::max(high, id);
  const size_t span = size_t{high} - low + 1;

  // Ids mostly have few gaps or none, and then they need no sort.
  if (span == ids.size()) {
    for (uint32_t& id : ids) id -= low;
  } else if (span <= 4 * ids.size()) {
    std::vector<uint32_t> lower(span);
    for (const uint32_t id : ids) lower[id - low] = 1;
    std::exclusive_scan(lower.begin(), lower.end(), lower.begin(), uint32_t{0});
    for (uint32_t& id : ids) id = lower[id - low];
  } else {
    std::vector<uint64_t> rows(ids.size());
    for (size_t row = 0; row < ids.size(); ++row) rows[row] = uint64_t{ids[row]} << 32 | row;
    std::ranges::sort(rows);
    for (uint32_t rank = 0; rank < ids.size(); ++rank)
      ids[static_cast<uint32_t>(rows[rank])] = rank;
  }
  return ids;
}

}  // namespace flockd
