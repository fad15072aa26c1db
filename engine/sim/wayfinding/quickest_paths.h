#pragma once

#include <cstdint>
#include <memory>
#include <vector>

// People take the quickest way, and not the shortest: their paths count the time that is lost in
// dense crowds. So a second door draws people as soon as it saves time.
namespace flockd {

class PathField;
class Routes;
struct WorldState;

// It follows from the routes and the slow spots, and so is never stored.
struct QuickestPaths {
  // Null where the shortest paths serve.
  const PathField* to(size_t destination) const {
    return fields.empty() ? nullptr : fields[destination].get();
  }

  std::weak_ptr<const Routes> routes;  // that they were found for
  std::vector<std::shared_ptr<const PathField>> fields;
};

// Brings the state's quickest paths up to date.
void findQuickestPaths(WorldState& state);

// After a move, every few seconds: updates the slow spots.
bool watchesQueuesAt(const WorldState& state, uint64_t tick);
void watchQueues(WorldState& state);

}  // namespace flockd
