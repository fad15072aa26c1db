#include "engine/sim/events/settle.h"

#include <functional>
#include <set>
#include <tuple>
#include <utility>

#include "engine/sim/edit/bodies.h"
#include "engine/sim/edit/placement.h"
#include "engine/sim/events/reappear.h"
#include "engine/sim/terrain/routes.h"

namespace flockd {
namespace {

class ClaimResolver {
 public:
  explicit ClaimResolver(WorldState& state) : state_(state) {}

  void grant(const Claim& claim) {
    if (isGone(claim.agent)) return;
    switch (claim.kind) {
      case Claim::Kind::kProgress: return earn(Deed::kProgress, claim.agent, claim.distance);
      case Claim::Kind::kCollide: return noteCollision(claim);
      case Claim::Kind::kCatch:
      case Claim::Kind::kCatchJointly: return grantCatch(claim);
      case Claim::Kind::kEat: return grantBite(claim);
      case Claim::Kind::kPassWaypoint: return passWaypoint(claim);
      case Claim::Kind::kArrive: return grantArrival(claim);
      case Claim::Kind::kReachOwnGoal: return reachOwnGoal(claim);
    }
  }

  void replaceTheCaught() {
    for (const Claim::Where where : reappearing_) gone_.erase({where.population, where.index});
    reappear(state_, reappearing_);
  }

  void removeTheGone() {
    if (!gone_.empty()) keepTurns(state_);
    for (auto one = gone_.begin(); one != gone_.end();) {
      const uint32_t population = one->first;
      std::vector<uint32_t> rows;
      for (; one != gone_.end() && one->first == population; ++one) rows.push_back(one->second);
      state_.populations[population].grid.erase(rows);
    }
  }

 private:
  Agents& tableOf(Claim::Where where) { return state_.populations[where.population].grid.edit(); }
  Agent agentAt(Claim::Where where) { return tableOf(where).get(where.index); }
  bool isGone(Claim::Where where) const { return gone_.contains({where.population, where.index}); }

  void feed(Claim::Where where) {
    Agent agent = agentAt(where);
    agent.energy =
        std::min(agent.energy +
                     static_cast<float>(state_.model->settings.species[agent.species].food_energy),
                 1.0F);
    tableOf(where).set(where.index, agent);
  }

  void earn(Deed deed, Claim::Where where, double amount = 1) {
    const Agents& table = tableOf(where);
    state_.output.earnings.push_back(
        {deed, table.id[where.index], table.species[where.index], amount});
  }

  void report(Event::Kind kind, Deed deed, Claim::Where where, std::optional<uint64_t> cause) {
    const Agent agent = agentAt(where);
    state_.events.push_back({kind, agent.id, agent.species, cause});
    earn(deed, where);
  }

  void noteCollision(const Claim& claim) {
    report(Event::Kind::kCollided, Deed::kCollision, claim.agent,
           claim.target.index == kNobody ? std::nullopt
                                         : std::optional<uint64_t>(agentAt(claim.target).id));
  }

  // All who catch one prey jointly have a part in it. The event names the nearest.
  void grantCatch(const Claim& claim) {
    const uint32_t species = agentAt(claim.target).species;
    const Role& role = state_.model->settings.species[species].role;
    const bool is_joint = claim.kind == Claim::Kind::kCatchJointly;
    if (!is_joint && (role.catchers > 1 || isGone(claim.target))) return;
    feed(claim.agent);
    earn(Deed::kCatch, claim.agent);
    if (!gone_.emplace(claim.target.population, claim.target.index).second) return;
    ++state_.progress.caught[species];
    report(Event::Kind::kCaught, Deed::kCaught, claim.target, agentAt(claim.agent).id);
    if (role.on_catch == OnCatch::kReappear) reappearing_.push_back(claim.target);
  }

  void grantBite(const Claim& claim) {
    Food& food = state_.things.food[claim.target.index];
    if (food.amount == 0) return;
    --food.amount;
    earn(Deed::kBite, claim.agent);
    feed(claim.agent);
  }

  void passWaypoint(const Claim& claim) {
    const Agent agent = agentAt(claim.agent);
    tableOf(claim.agent).waypoint[claim.agent.index] =
        (agent.waypoint + 1) % state_.model->routes->of(agent.species).size();
  }

  void grantArrival(const Claim& claim) {
    const Agent agent = agentAt(claim.agent);
    const std::vector<const Goal*> goals =
        goalsOf(state_.model->settings.species[agent.species], state_.model->settings.scenery);
    const Goal* goal = goals.empty() ? nullptr : goals[claim.target.index];
    ++tableOf(claim.agent).waypoint[claim.agent.index];
    arrive(claim.agent, goal != nullptr ? std::optional(goal->id) : std::nullopt);
    if (goal != nullptr && goal->on_arrival == Arrival::kLeave)
      gone_.emplace(claim.agent.population, claim.agent.index);
  }

  void reachOwnGoal(const Claim& claim) {
    tableOf(claim.agent).named[state_.model->view.own_goal_column].values[claim.agent.index] = 1;
    arrive(claim.agent, std::nullopt);
  }

  void arrive(Claim::Where where, std::optional<uint64_t> goal_id) {
    ++state_.progress.arrived[agentAt(where).species];
    report(Event::Kind::kArrived, Deed::kArrival, where, goal_id);
  }

  WorldState& state_;
  std::vector<Claim::Where> reappearing_;
  std::set<std::pair<uint32_t, uint32_t>> gone_;  // populations and rows
};

// Returns whether any went.
template <class T>
bool age(std::vector<T>& things) {
  for (T& thing : things) thing.age += thing.lifetime ? 1 : 0;
  return std::erase_if(things, [](const T& thing) { return thing.expired(); }) > 0;
}

uint32_t speciesOf(const WorldState& state, const Source& source) {
  return source.species ? state.model->settings.speciesNamed(*source.species) : 0;
}

// After this tick. A blocked source does not save up for a burst.
double owedBy(const WorldState& state, const Source& source) {
  const double per_tick = source.rate * state.model->settings.dt;
  const uint64_t together = state.model->settings.species[speciesOf(state, source)].party_size;
  return std::min(source.owed + per_tick, per_tick + static_cast<double>(together));
}

// With so many agents in the world.
uint64_t dueFrom(const WorldState& state, const Source& source, double owed, uint64_t count) {
  const uint64_t together = state.model->settings.species[speciesOf(state, source)].party_size;
  return std::min({static_cast<uint64_t>(owed + 1e-9) / together * together,
                   source.max_count - std::min(count, source.max_count),
                   source.remaining.value_or(UINT64_MAX), kMostIds - state.progress.next_id});
}

}  // namespace

size_t prepareToSettle(WorldState& state) {
  const size_t claims = state.output.claims.size();
  const uint64_t fewest = state.count() - std::min(claims, state.count());
  uint64_t released = 0, ceiling = 0;
  bool places_bodies = false;
  for (const Source& source : state.things.sources) {
    const uint64_t due = dueFrom(state, source, owedBy(state, source), fewest);
    if (due == 0) continue;
    released += due;
    ceiling = std::max(ceiling, source.max_count);
    places_bodies |=
        roomOf(state.model->settings, state.model->settings.species[speciesOf(state, source)]) > 0;
  }
  if (released > 0) {
    released = std::min(released, ceiling - fewest);
    state.requireMemoryFor(std::min(state.count() + released, ceiling));
    for (const Source& source : state.things.sources) {
      AgentGrid& grid = state.gridOf(speciesOf(state, source));
      grid.reserve(grid.size() + released, state.model->columns);
    }
  }
  if (state.ticks_in_model + 1 >= state.model->ticks_to_expiry) return SIZE_MAX;
  return claims + released + (places_bodies ? state.count() / 8 : 0);
}

void settle(WorldState& state) {
  std::vector<Claim>& claims = state.output.claims;
  state.events.clear();
  state.output.earnings.clear();
  if (claims.empty()) return;
  std::ranges::sort(claims, {}, [&](const Claim& claim) {
    return std::tuple(claim.kind, claim.distance,
                      state.populations[claim.agent.population].grid.agents().id[claim.agent.index],
                      claim.target.population, claim.target.index);
  });
  ClaimResolver resolver(state);
  for (const Claim& claim : claims) resolver.grant(claim);
  resolver.replaceTheCaught();
  resolver.removeTheGone();
}

void ageScenery(WorldState& state) {
  ChangingThings& things = state.things;
  age(things.sources);
  if (age(things.attractors)) state.layOutAttractors();
  const bool eaten =
      std::erase_if(things.food, [](const Food& food) { return food.amount == 0; }) > 0;
  if (age(things.food) || eaten) state.layOutFood();
  if (++state.ticks_in_model < state.model->ticks_to_expiry) return;
  Settings settings = state.presentSettings();
  std::erase_if(settings.scenery.obstacles, std::mem_fn(&Obstacle::expired));
  const Footprint footprint(settings);
  state.adopt(std::make_shared<Model>(std::move(settings), footprint, state.model->hardware(),
                                      state.model.get()));
}

void releaseFromSources(WorldState& state) {
  bool sorted = false;
  for (Source& source : state.things.sources) {
    const uint32_t species = speciesOf(state, source);
    source.owed = owedBy(state, source);
    const uint64_t due = dueFrom(state, source, source.owed, state.count());
    if (due == 0) continue;
    // Once sorted, the state need not be searched whole for the bodies near each source.
    if (roomOf(state.model->settings, state.model->settings.species[species]) > 0 &&
        !std::exchange(sorted, true))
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
