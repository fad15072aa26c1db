#include "engine/sim/edit/placement.h"

#include <atomic>

#include "common/error.h"
#include "common/geometry.h"
#include "engine/sim/edit/bodies.h"
#include "engine/sim/execution/abandon.h"
#include "engine/sim/execution/random_streams.h"
#include "engine/sim/safety/fence.h"
#include "engine/sim/safety/lenient_scope.h"
#include "engine/sim/safety/safety.h"
#include "engine/sim/safety/stopping_paths.h"
#include "engine/sim/show/fly_show.h"
#include "engine/sim/state/named_columns.h"
#include "engine/sim/terrain/routes.h"

namespace flockd {
namespace {

constexpr int kTries = 100'000, kSourceTries = 100, kProbes = 1000;

class Placer {
 public:
  Placer(const WorldState& state, const Spawn& spawn)
      : state_(state),
        spawn_(spawn),
        species_(state.model->settings.species[spawn.species]),
        room_(roomOf(state.model->settings, species_)),
        region_(spawn.region.value_or(species_.start.value_or(
            Shape{.kind = Shape::Kind::kBox, .box = {{}, state.model->space.size()}}))),
        bounds_(boundsOf(region_)) {
    const auto keep_within = [&](const Box& box) {
      bounds_ = {closestPoint(box, bounds_.min), closestPoint(box, bounds_.max)};
    };
    if (!state.model->space.wraps()) keep_within({{}, state.model->space.size()});
    if (state.model->fence) keep_within(state.model->fence->bounds());
    if (state.model->settings.arena) keep_within(boundsOf(*state.model->settings.arena));
    const Box area =
        widened(boundsOf(region_), isOnePoint() ? elbowRoom() * std::sqrt(tries()) : 0);
    if (room_ > 0) bodies_.emplace(state, area, room_, spawn.count);
    const Settings& settings = state.model->settings;
    if (brakesAreLimited(settings) && !spawn.starts_world) {
      const double speed = std::min(spawn.velocity ? length(*spawn.velocity) : species_.start_speed,
                                    species_.max_speed * settings.highestSpeedFactor());
      paths_ = StoppingPaths::around(state, area, 1.001 * speed, spawn.count);
    }
    if (state.model->terrainOfPaths() != nullptr) probeForPaths();
  }

  // Once all are placed. A velocity that was asked for is not changed, but refused.
  void makeStoppable(Agents& agents) {
    if (!paths_) return;
    const std::vector<uint32_t> slowed = slowToSafeSpeeds(*state_.model, *paths_, agents);
    if (slowed.empty() || !spawn_.velocity) return;
    LenientScope::refuse(nameAll("agent", slowed) +
                         " would start too fast for the speed limits, or to stop in time within "
                         "'sensing.max_acceleration'");
  }

  // Each agent then depends on those before it.
  bool isSerial() const { return bodies_ || species_.party_size > 1 || spawn_.as_many_as_fit; }

  std::optional<Agent> place(uint64_t number) {
    Agent agent{.id = static_cast<uint32_t>(state_.progress.next_id + number),
                .species = spawn_.species};
    Random random = randomFor(state_.seed, Purpose::kPlacement, 0, agent.id);
    if (spawn_.as_many_as_fit)
      random = randomFor(state_.seed, Purpose::kPlacement, state_.progress.tick, agent.id);
    const bool follows = number % species_.party_size != 0;
    const auto own = [&](double NumericKeys::*key) {
      return startingValue(species_, key, state_.seed, agent.id);
    };
    const double room = roomOf(state_.model->settings, own(&NumericKeys::body_radius));
    const std::optional<Place> place = findPlace(random, follows, room);
    if (!place) return std::nullopt;
    agent.place = *place;
    const Vec3 velocity = spawn_.velocity.value_or(randomDirection(random, dimensions()) *
                                                   own(&NumericKeys::start_speed));
    if (own(&NumericKeys::start_delay) == 0) agent.velocity = velocity.as<float>() + Vec3f{};
    if (species_.loop_waypoints) agent.waypoint = waypointAfterNearest(agent.place);
    if (bodies_) bodies_->add(agent.place, room);
    if (species_.party_size > 1) {
      if (!follows) leader_ = agent;
      agent.party = leader_.id + 1;
    }
    return agent;
  }

 private:
  int dimensions() const { return state_.model->space.dimensions(); }

  void probeForPaths() {
    const Destination* first = state_.model->routes->next(spawn_.species, 0);
    Random random = randomFor(0, Purpose::kPlacement, 0, 0);
    for (int probe = 0; first != nullptr && probe < kProbes && must_reach_ == nullptr; ++probe) {
      const Vec3 point = pointInBounds(random);
      const Place place = state_.model->space.place(point);
      if (contains(region_, point) && isFree(place) && first->reachableFrom(place))
        must_reach_ = first;
    }
  }

  int tries() const { return spawn_.as_many_as_fit ? kSourceTries : kTries; }
  double elbowRoom() const { return room_ > 0 ? 2 * room_ : species_.separation_radius / 2; }
  bool isOnePoint() const { return region_.kind == Shape::Kind::kBall && region_.radius == 0; }

  Vec3 pointInBounds(Random& random) const {
    Vec3 point;
    for (int axis = 0; axis < dimensions(); ++axis)
      point[axis] = random.uniform(bounds_.min[axis], bounds_.max[axis]);
    return point;
  }

  bool isFree(const Place& place) const {
    if (state_.model->fence && !state_.model->fence->contains(state_.model->space.point(place)))
      return false;
    const Terrain* terrain = state_.model->terrain.get();
    return terrain == nullptr || !terrain->mayBeNear(place, 0) ||
           !terrain->contains(state_.model->space.point(place));
  }

  std::optional<Place> findPlace(Random& random, bool follows, double room) const {
    for (int attempt = 0; attempt < tries(); ++attempt) {
      stopIfAbandoned(abandon_);
      Vec3 point = pointInBounds(random);
      if (follows && attempt < kSourceTries / 2) {
        point = state_.model->space.point(leader_.place) +
                randomInUnitBall(random, dimensions()) * (2 * elbowRoom());
      }
      if (isOnePoint()) {
        // Bodies cannot share a point, so they gather round it.
        point = region_.center + randomInUnitBall(random, dimensions()) *
                                     (bodies_ ? elbowRoom() * std::sqrt(attempt) : 0);
      } else if (!contains(region_, point)) {
        continue;
      }
      const Place place = state_.model->space.place(point);
      if (isFree(place) && (must_reach_ == nullptr || must_reach_->reachableFrom(place)) &&
          (!bodies_ || bodies_->hasRoomAt(place, room)) &&
          (!paths_ || paths_->leaveRoomFor({.id = kNobody, .place = place})))
        return place;
    }
    return std::nullopt;
  }

  uint32_t waypointAfterNearest(const Place& place) const {
    const std::vector<Vec3>& waypoints = species_.waypoints;
    if (waypoints.empty()) return 0;
    const auto distance = [&](Vec3 waypoint) {
      return length(state_.model->space.offset(place, state_.model->space.place(waypoint)));
    };
    return (std::ranges::min_element(waypoints, {}, distance) - waypoints.begin() + 1) %
           waypoints.size();
  }

  const WorldState& state_;
  const Spawn& spawn_;
  const Species& species_;
  double room_;
  Shape region_;
  Box bounds_;
  std::optional<Bodies> bodies_;
  std::optional<StoppingPaths> paths_;
  const Destination* must_reach_ = nullptr;
  Agent leader_;
  const std::atomic<bool>* abandon_ = AbandonScope::current();
};

}  // namespace

Agents placeAgents(const WorldState& state, const Spawn& spawn) {
  if (spawn.count > kMostIds - state.progress.next_id)
    throw InputError("too_large", "this run has used up its 4,294,967,295 agent ids");
  Agents agents;
  if (spawn.count == 0) return agents;
  if (state.model->show) return placeOnPads(state, spawn);
  agents.resize(spawn.count, state.model->columns);
  Placer placer(state, spawn);
  std::atomic<uint64_t> fitting = spawn.count;
  inParallel(spawn.count, placer.isSerial() ? spawn.count : 4096, [&](size_t begin, size_t end) {
    for (size_t number = begin; number < end && fitting == spawn.count; ++number) {
      if (const std::optional<Agent> agent = placer.place(number)) {
        agents.set(number, *agent);
      } else {
        fitting = number;
      }
    }
  });
  if (fitting < spawn.count && !spawn.as_many_as_fit) {
    throw InputError("no_room",
                     "there is no free room for " + std::to_string(spawn.count) +
                         " of the species '" +
                         excerpt(state.model->settings.species[spawn.species].name) +
                         "': obstacles, walls or other bodies fill the place where they start" +
                         (state.model->fence ? ", or 'safety' rules it out" : ""));
  }
  agents.resize(fitting, state.model->columns);
  placer.makeStoppable(agents);
  if (Column<float>* placed_at = agents.find(kPlacedAt))
    std::ranges::fill(*placed_at, static_cast<float>(state.time()));
  return agents;
}

}  // namespace flockd
