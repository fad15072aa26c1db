#pragma once

#include <bitset>
#include <cstdint>
#include <memory>
#include <vector>

#include "engine/sim/device/device.h"
#include "engine/sim/execution/random_streams.h"
#include "engine/sim/measure/turn_rate.h"
#include "engine/sim/neighbours/agent_grid.h"
#include "engine/sim/neighbours/nearest_lists.h"
#include "engine/sim/state/model.h"
#include "engine/sim/state/records.h"
#include "engine/sim/tasks/cover_field.h"
#include "engine/sim/wayfinding/quickest_paths.h"

namespace flockd {

struct Population {
  // Of one agent, outside any zone.
  float numberOf(Param which, size_t row) const {
    const PerSpecies<float>& number = params[which];
    return number.column != kNoColumn ? grid.agents().named[number.column].values[row]
                                      : number.of(grid.agents().species[row]);
  }

  const PopulationParams& params;
  AgentGrid grid;
};

// Things of the scenery, sorted for a search within `radius`. An id is an index into their list.
struct PointGrid {
  AgentGrid grid;
  double radius = 0;
};

// Of an attractor.
struct Pull {
  float strength, radius;
};

// All of a world that changes.
struct WorldState {
  // At tick 0, with no agents.
  WorldState(std::shared_ptr<const Model> of_model, uint64_t of_seed);
  WorldState(const WorldState& other) = default;
  WorldState(WorldState&& other) = default;
  WorldState& operator=(WorldState&& other) = default;

  // With every thing as it is now.
  Settings presentSettings() const;
  Scenery presentScenery() const;

  // Goes on under a model of presentSettings() with fewer obstacles.
  void adopt(std::shared_ptr<const Model> new_model);

  // As Footprint::bytesFor, with this world's past.
  uint64_t bytesFor(const Footprint& of_footprint, uint64_t agents) const;
  uint64_t bytes() const { return bytesFor(footprint, count()); }

  // Throws InputError unless there is memory for so many agents in all, and some bytes beside them.
  void requireMemoryFor(uint64_t agents, uint64_t extra_bytes = 0) const;

  // Derive again after a change to the list.
  void layOutFood();
  void layOutAttractors();

  double time() const { return progress.tallies.timeAt(progress.tick, model->view.dt); }

  size_t count() const {
    size_t count = device ? device->count() : 0;
    for (const Population& population : populations) count += population.grid.size();
    return count;
  }
  std::vector<uint64_t> countsOfSpecies() const;
  AgentGrid& gridOf(uint32_t species) {
    return populations[model->populations.memberships[species].population].grid;
  }
  void add(const Agents& agents);  // and completes their named columns
  void eraseIf(auto doomed) {
    keepTurns(*this);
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

  RandomKeys randomKeys(Purpose purpose, uint32_t stream = 0) const {
    return {seed, purpose, progress.tick, stream};
  }

  RuleTick ruleTick() const {
    return {static_cast<float>(time()), randomFor(seed, Purpose::kRule, progress.tick, 0).bits()};
  }

  std::shared_ptr<const Model> model;
  uint64_t seed;
  Progress progress;
  std::vector<Population> populations;
  AgentsOnDevice device;         // null if it has none; see device/residence.h
  bool has_sent_agents = false;  // to the device, since slots were last assigned

  CoverField field;
  ChangingThings things;
  uint64_t ticks_in_model = 0;  // by which obstacles are older than the model says
  Footprint footprint;          // the model's, with what has been added since
  PointGrid food, attractors;
  uint64_t points_revision = 0;  // grows when one of those two changes
  std::vector<Pull> pulls;       // of each attractor

  Past past;                       // of the last sensing.delay_ticks
  std::vector<AgentGrid> reports;  // of each population; none if senses are perfect

  std::vector<NearestLists> nearest;  // of each population, if any has nearest_neighbors
  QuickestPaths quickest_paths;
  std::bitset<256> loose_figures;  // of each species; see formations/loose_figure.h
  double top_speed = 0;            // as a step begins, if brakes are limited
  Faults faults;                   // since the settings last changed
  LastTurns last_turns;

  // Kept so that a step allocates nothing.
  StepOutput output;
  std::vector<Event> events;
  std::shared_ptr<const Agents> forgotten;  // the table that has last left the past
};

}  // namespace flockd
