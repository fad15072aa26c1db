#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <vector>

#include "engine/sim/execution/abandon.h"
#include "engine/sim/state/world_state.h"
#include "engine/sim/terrain/near_solid.h"

namespace flockd {

// Something that an agent did in a step, to be settled when all have moved.
struct Claim {
  enum class Kind { kCatch, kEat, kPassWaypoint, kArrive };
  struct Where {
    uint32_t population = 0, index = 0;
  };

  Kind kind;
  Where agent;
  Where target;  // the prey; or as its index alone, the food or the goal
  double distance = 0;
};

// A few hundred consecutive agents of a sorted population, and what a step works out for them.
// Every part of the step is a pass over a batch, whose columns stay in the processor's cache.
// An index into a batch counts from its first agent.
struct Batch {
  static constexpr size_t kCapacity = 512;

  // SIMD passes read and write up to one vector past `size`.
  template <class T>
  struct alignas(kWidestVectorBytes) Values
      : std::array<T, kCapacity + kWidestVectorBytes / sizeof(T)> {};
  using Vectors = std::array<Values<float>, 3>;

  Batch(const WorldState& of_state, uint32_t of_population)
      : Batch(of_state, of_population, of_state.populations[of_population].grid) {}

  // Of a copy of some of the population's agents.
  // The columns are left unset: clearing them would cost more than stepping a small flock.
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init)
  Batch(const WorldState& of_state, uint32_t of_population, const AgentGrid& of_grid)
      : state(of_state),
        population(of_population),
        params(state.populations[population].params),
        grid(of_grid),
        agents(grid.agents()) {}

  const Species& speciesOf(size_t i) const {
    return state.settings.species[agents.species[first + i]];
  }
  Place placeOf(size_t i) const { return agents.placeOf(first + i); }
  Vec3 pointOf(size_t i) const { return state.space.point(placeOf(i)); }
  Vec3 velocityOf(size_t i) const { return agents.velocityOf(first + i).as<double>(); }
  Claim::Where where(size_t i) const { return {population, static_cast<uint32_t>(first + i)}; }

  Vec3 get(const Vectors& from, size_t i) const {
    return {from[0][i], from[1][i], agents.hasDepth() ? from[2][i] : 0};
  }
  static void put(Vectors& to, size_t i, Vec3 value) {
    to[0][i] = static_cast<float>(value.x);
    to[1][i] = static_cast<float>(value.y);
    to[2][i] = static_cast<float>(value.z);
  }

  void clear(Values<float>& column) const {
    std::fill_n(column.begin(), size + kWidestVectorBytes / sizeof(float), 0.0F);
  }
  void clear(Vectors& columns) const {
    for (int axis = 0; axis < state.space.dimensions(); ++axis) clear(columns[axis]);
  }

  // A behaviour clears `urge`, says where some agents want to go, and calls steer().
  void wantToGo(size_t i, Vec3 direction, double weight) {
    put(wish, i, direction);
    urge[i] = static_cast<float>(weight);
  }

  // The straight way that an agent went, once its move is in the back buffer.
  Vec3 moveOf(size_t i, const Agents& back) const {
    const Vec3 from = pointOf(i), meant = from + get(next, i) * state.settings.dt;
    return state.space.imageNear(state.space.point(back.placeOf(first + i)), meant) - from;
  }

  const WorldState& state;
  uint32_t population;
  const PopulationParams& params;
  const AgentGrid& grid;
  const Agents& agents;
  const std::atomic<bool>* abandon = AbandonScope::current();
  size_t first = 0, size = 0;

  // The sums over neighbours for separation, alignment and cohesion, in the law's own terms.
  Vectors away, heading, centre;
  Values<float> heading_count, centre_count;

  Vectors wish;
  Values<float> urge;
  Vectors next;  // the velocity after this step, as far as it is known

  std::vector<Claim> claims;
  std::vector<Interventions> interventions;  // of each species, once there is one
  std::vector<NearSolid> near_solids;
  std::vector<uint32_t> near_goals;  // those that may reach a goal or waypoint in this step

  // The neighbour loop's working memory.
  struct Window {
    uint32_t row_begin, row_end, begin, end;
  };
  struct Run {
    uint32_t begin, end;
  };
  struct SearchMemory {
    std::vector<Run> runs;
    std::vector<Window> windows;
    std::vector<uint32_t> hints;
    Column<uint32_t> shortlist;
  } search;
};

// Calls visit(batch) for each batch of a sorted state, in order and on this thread.
void forEachBatch(const WorldState& state, auto visit) {
  for (uint32_t population = 0; population < state.populations.size(); ++population) {
    Batch batch(state, population);
    for (; batch.first < batch.grid.size(); batch.first += Batch::kCapacity) {
      batch.size = std::min(Batch::kCapacity, batch.grid.size() - batch.first);
      visit(batch);
    }
  }
}

}  // namespace flockd
