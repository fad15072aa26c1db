#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/sim/execution.h"
#include "engine/sim/population.h"
#include "engine/sim/records.h"
#include "engine/sim/settings.h"

namespace flockd {

class Fence;
class Routes;
class Terrain;

// Things of the scenery, sorted for a search within `radius`. An id is an index into their list.
struct Landmarks {
  Crowd crowd;
  double radius = 0;
};

// The whole state of a world, with all that is derived from its settings.
struct Scene {
  // With no agents. It shares with `before` whatever is costly to derive and still holds.
  Scene(Settings of_settings, Simd of_simd, const Scene* before = nullptr);

  // Derive again after a change to the scenery.
  void layOutTerrain();
  void layOutFood();
  void layOutAttractors();

  size_t count() const;
  std::vector<uint64_t> countsOfSpecies() const;
  void add(const Agents& agents);
  void eraseIf(auto doomed) {
    for (Population& population : populations) {
      std::vector<uint32_t> rows;
      for (uint32_t row = 0; row < population.crowd.size(); ++row) {
        if (doomed(population.crowd.agents(), row)) rows.push_back(row);
      }
      population.crowd.erase(rows);
    }
  }

  // Readies the populations for a search.
  void sort();

  // A population as others know it.
  const Crowd& perceived(size_t population) const {
    return reports.empty() ? populations[population].crowd : reports[population];
  }

  Settings settings;
  Space space;
  Simd simd;
  Columns columns;
  Progress progress;
  std::vector<Event> events;  // of the last step

  std::vector<Population> populations;
  std::vector<Membership> memberships;     // of each species
  std::shared_ptr<const Terrain> terrain;  // null when nothing is solid
  std::shared_ptr<const Routes> routes;
  Landmarks food, attractors;

  std::shared_ptr<const Fence> fence;  // null when safety is off
  std::vector<Agents> past;            // of the last sensing.delay_ticks, oldest first
  std::vector<Crowd> reports;          // of each population; none if senses are perfect
};

}  // namespace flockd
