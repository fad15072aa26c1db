#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/sim/execution/execution.h"
#include "engine/sim/settings.h"
#include "engine/sim/state/footprint.h"
#include "engine/sim/state/population.h"
#include "engine/sim/state/records.h"

namespace flockd {

class Fence;
class Routes;
class Terrain;

// Things of the scenery, sorted for a search within `radius`. An id is an index into their list.
struct PointGrid {
  AgentGrid grid;
  double radius = 0;
};

// The whole state of a world, with all that is derived from its settings.
struct WorldState {
  // With no agents yet, but memory for so many. It shares with `before` whatever is costly to
  // derive and still holds.
  WorldState(Settings of_settings, Simd of_simd, uint64_t planned_agents,
             const WorldState* before = nullptr);

  // As Footprint::bytesFor, with this state's past.
  uint64_t bytesFor(const Footprint& of_footprint, uint64_t agents) const;
  uint64_t bytes() const { return bytesFor(footprint, count()); }

  // Throws InputError unless there is memory for so many agents in all, and some bytes beside them.
  void requireMemoryFor(uint64_t agents, uint64_t extra_bytes = 0) const;

  // Derive again after a change to the scenery.
  void layOutTerrain();
  void layOutFood();
  void layOutAttractors();

  size_t count() const;
  std::vector<uint64_t> countsOfSpecies() const;
  void add(const Agents& agents);
  void eraseIf(auto doomed) {
    std::vector<std::vector<uint32_t>> rows(populations.size());
    for (size_t i = 0; i < populations.size(); ++i) {
      for (uint32_t row = 0; row < populations[i].grid.size(); ++row) {
        if (doomed(populations[i].grid.agents(), row)) rows[i].push_back(row);
      }
    }
    for (size_t i = 0; i < populations.size(); ++i) populations[i].grid.erase(rows[i]);
  }

  // Readies the populations and the food for a search.
  void sort();

  // A population as others know it.
  const AgentGrid& perceived(size_t population) const {
    return reports.empty() ? populations[population].grid : reports[population];
  }

  Settings settings;
  Space space;
  Simd simd;
  Columns columns;
  Footprint footprint;
  Progress progress;
  std::vector<Event> events;  // of the last step

  std::vector<Population> populations;
  std::vector<Membership> memberships;  // of each species
  std::shared_ptr<Terrain> terrain;  // null when nothing is solid; it changes only while unshared
  std::shared_ptr<const Routes> routes;
  PointGrid food, attractors;
  bool has_passing_obstacles = false;  // some have a lifetime

  std::shared_ptr<const Fence> fence;  // null when safety is off
  Past past;                           // of the last sensing.delay_ticks
  std::vector<AgentGrid> reports;      // of each population; none if senses are perfect
};

}  // namespace flockd
