#include "engine/sim/events/settle.h"

#include <set>
#include <tuple>
#include <utility>

#include "engine/sim/edit/bodies.h"
#include "engine/sim/edit/placement.h"
#include "engine/sim/terrain/routes.h"

namespace flockd {
namespace {

class ClaimResolver {
 public:
  explicit ClaimResolver(WorldState& state) : state_(state), gone_(state.populations.size()) {}

  void grant(const Claim& claim) {
    if (isGone(claim.agent)) return;
    switch (claim.kind) {
      case Claim::Kind::kCatch: return grantCatch(claim);
      case Claim::Kind::kEat: return grantBite(claim);
      case Claim::Kind::kPassWaypoint: return passWaypoint(claim);
      case Claim::Kind::kArrive: return grantArrival(claim);
    }
  }

  void removeTheGone() {
    for (size_t population = 0; population < gone_.size(); ++population) {
      state_.populations[population].grid.erase(
          std::vector(gone_[population].begin(), gone_[population].end()));
    }
  }

 private:
  Agents& tableOf(Claim::Where where) { return state_.populations[where.population].grid.edit(); }
  Agent agentAt(Claim::Where where) { return tableOf(where).get(where.index); }
  bool isGone(Claim::Where where) const { return gone_[where.population].contains(where.index); }

  void feed(Claim::Where where) {
    Agent agent = agentAt(where);
    agent.energy = std::min(
        agent.energy + static_cast<float>(state_.settings.species[agent.species].food_energy),
        1.0F);
    tableOf(where).set(where.index, agent);
  }

  void grantCatch(const Claim& claim) {
    if (!gone_[claim.target.population].insert(claim.target.index).second) return;
    const Agent prey = agentAt(claim.target);
    feed(claim.agent);
    ++state_.progress.caught[prey.species];
    state_.events.push_back({Event::Kind::kCaught, prey.id, prey.species, agentAt(claim.agent).id});
  }

  void grantBite(const Claim& claim) {
    Food& food = state_.settings.scenery.food[claim.target.index];
    if (food.amount == 0) return;
    --food.amount;
    feed(claim.agent);
  }

  void passWaypoint(const Claim& claim) {
    const Agent agent = agentAt(claim.agent);
    tableOf(claim.agent).waypoint[claim.agent.index] =
        (agent.waypoint + 1) % state_.routes->of(agent.species).size();
  }

  void grantArrival(const Claim& claim) {
    const Agent agent = agentAt(claim.agent);
    const std::vector<const Goal*> goals =
        goalsOf(state_.settings.species[agent.species], state_.settings.scenery);
    const Goal* goal = goals.empty() ? nullptr : goals[claim.target.index];
    ++tableOf(claim.agent).waypoint[claim.agent.index];
    ++state_.progress.arrived[agent.species];
    state_.events.push_back({Event::Kind::kArrived, agent.id, agent.species,
                             goal != nullptr ? std::optional(goal->id) : std::nullopt});
    if (goal != nullptr && goal->on_arrival == Arrival::kLeave)
      gone_[claim.agent.population].insert(claim.agent.index);
  }

  WorldState& state_;
  std::vector<std::set<uint32_t>> gone_;  // of each population
};

// Returns whether any went.
template <class T>
bool age(std::vector<T>& things) {
  for (T& thing : things) thing.age += thing.lifetime ? 1 : 0;
  return std::erase_if(things, [](const T& thing) { return thing.expired(); }) > 0;
}

uint32_t speciesOf(const WorldState& state, const Source& source) {
  return source.species ? state.settings.speciesNamed(*source.species) : 0;
}

// After this tick. A blocked source does not save up for a burst.
double owedBy(const WorldState& state, const Source& source) {
  const double per_tick = source.rate * state.settings.dt;
  const uint64_t together = state.settings.species[speciesOf(state, source)].party_size;
  return std::min(source.owed + per_tick, per_tick + static_cast<double>(together));
}

// With so many agents in the world.
uint64_t dueFrom(const WorldState& state, const Source& source, double owed, uint64_t count) {
  const uint64_t together = state.settings.species[speciesOf(state, source)].party_size;
  return std::min({static_cast<uint64_t>(owed + 1e-9) / together * together,
                   source.max_count - std::min(count, source.max_count),
                   source.remaining.value_or(UINT64_MAX), kMostIds - state.progress.next_id});
}

}  // namespace

size_t prepareToSettle(WorldState& state, size_t claims) {
  const uint64_t fewest = state.count() - std::min(claims, state.count());
  uint64_t released = 0, ceiling = 0;
  bool places_bodies = false;
  for (const Source& source : state.settings.scenery.sources) {
    const uint64_t due = dueFrom(state, source, owedBy(state, source), fewest);
    if (due == 0) continue;
    released += due;
    ceiling = std::max(ceiling, source.max_count);
    places_bodies |= roomOf(state.settings, state.settings.species[speciesOf(state, source)]) > 0;
  }
  if (released > 0) {
    released = std::min(released, ceiling - fewest);
    state.requireMemoryFor(std::min(state.count() + released, ceiling));
    for (const Source& source : state.settings.scenery.sources) {
      AgentGrid& grid =
          state.populations[state.memberships[speciesOf(state, source)].population].grid;
      grid.reserve(grid.size() + released, state.columns);
    }
  }
  const auto expires = [](const Thing& thing) {
    return thing.lifetime && thing.age + 1 >= *thing.lifetime;
  };
  if (state.has_passing_obstacles && std::ranges::any_of(state.settings.scenery.obstacles, expires))
    return SIZE_MAX;
  return claims + released + (places_bodies ? state.count() / 8 : 0);
}

void settle(WorldState& state, std::vector<Claim> claims) {
  state.events.clear();
  if (claims.empty()) return;
  std::ranges::sort(claims, {}, [&](const Claim& claim) {
    return std::tuple(
        claim.kind, claim.distance,
        state.populations[claim.agent.population].grid.agents().id[claim.agent.index]);
  });
  ClaimResolver resolver(state);
  for (const Claim& claim : claims) resolver.grant(claim);
  resolver.removeTheGone();
}

void ageScenery(WorldState& state) {
  Scenery& scenery = state.settings.scenery;
  age(scenery.sources);
  if (age(scenery.attractors)) state.layOutAttractors();
  const bool eaten =
      std::erase_if(scenery.food, [](const Food& food) { return food.amount == 0; }) > 0;
  if (age(scenery.food) || eaten) state.layOutFood();
  if (state.has_passing_obstacles && age(scenery.obstacles)) state.layOutTerrain();
}

void releaseFromSources(WorldState& state) {
  bool sorted = false;
  for (Source& source : state.settings.scenery.sources) {
    const uint32_t species = speciesOf(state, source);
    source.owed = owedBy(state, source);
    const uint64_t due = dueFrom(state, source, source.owed, state.count());
    if (due == 0) continue;
    // Once sorted, the state need not be searched whole for the bodies near each source.
    if (roomOf(state.settings, state.settings.species[species]) > 0 && !std::exchange(sorted, true))
      state.sort();
    const Agents released = placeAgents(
        state, {.species = species, .count = due, .region = source.shape, .as_many_as_fit = true});
    source.owed = std::max(source.owed - static_cast<double>(released.size()), 0.0);
    if (source.remaining) *source.remaining -= released.size();
    state.progress.next_id += released.size();
    state.add(released);
  }
}

}  // namespace flockd
