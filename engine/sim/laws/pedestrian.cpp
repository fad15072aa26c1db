// The collision-free speed model (Tordeux, Chraibi and Seyfried 2016). With gap = d - both radii:
//   direction = unit(wish + sum(push(gap) * -o / d)), turned along a wall that it touches
//   speed = min(max_speed, least gap ahead / time_gap)
// Nobody feels a person on the other side of a wall.
#include "engine/sim/chance.h"
#include "engine/sim/geometry.h"
#include "engine/sim/laws/law.h"
#include "engine/sim/senses.h"
#include "engine/sim/terrain/terrain.h"

namespace flockd {
namespace {

constexpr double kPushAtContact = 3.3;  // times weights.separation
constexpr double kPushRange = 4;        // in body radii
constexpr double kSidestep =
    0.3;  // of the push from someone oncoming, so that both keep to one side
constexpr double kSqueeze = 0.75;  // of their width: people turn their shoulders to pass

struct Other {
  Vec3 offset, velocity;
  double distance, contact;  // contact is the distance at which the two touch

  double gap() const { return distance - contact; }
};

// perception_radius, cut to where the gap to anyone is wider than any that matters.
Trait<float> radiusFor(const Batch& batch, auto widest_gap) {
  const std::vector<Species>& all = batch.scene.settings.species;
  double gap = 0, body = 0;
  for (const Species& species : all) body = std::max(body, species.body_radius);
  for (const uint32_t index : batch.profile.species) gap = std::max(gap, widest_gap(all[index]));
  const auto enough = static_cast<float>(1.001 * (gap + 2 * body));
  Trait<float> radius = batch.profile.traits.perception_radius;
  radius.largest = std::min(radius.largest, enough);
  for (float& own : radius.of_species) own = std::min(own, enough);
  return radius;
}

// Calls meet(i, other) for each neighbour for which matters(i, other), and who is in sight.
void forEachOther(Batch& batch, const Trait<float>& within, auto matters, auto meet) {
  const Scene& scene = batch.scene;
  for (size_t population = 0; population < scene.populations.size(); ++population) {
    const Trait<uint32_t>& minds = batch.profile.relations[population].keeps_clear_of;
    if (!minds.used()) continue;
    const Crowd& crowd = scene.perceived(population);
    listNeighbours(batch, {crowd, within, &minds}, [&](size_t i, std::span<const uint32_t> near) {
      const Place place = batch.placeOf(i);
      const double radius = batch.speciesOf(i).body_radius;
      for (const uint32_t index : near) {
        const Agents& others = crowd.agents();
        const Vec3 offset = scene.space.offset(place, others.placeOf(index));
        const Other other{offset, others.velocityOf(index).as<double>(), length(offset),
                          radius + scene.settings.species[others.species[index]].body_radius};
        if (!matters(i, other)) continue;
        const bool hidden = scene.terrain && scene.terrain->mayBeNear(place, other.distance) &&
                            scene.terrain->cast(batch.pointOf(i), offset);
        if (!hidden) meet(i, other);
      }
    });
  }
}

void feelOthers(Batch& batch) {
  batch.clear(batch.away);
  const auto range = [&](size_t i) { return kPushRange * batch.speciesOf(i).body_radius; };
  forEachOther(
      batch, radiusFor(batch, [](const Species& one) { return kPushRange * one.body_radius; }),
      [&](size_t i, const Other& other) { return other.gap() < range(i); },
      [&](size_t i, const Other& other) {
        // The eighth power stands in for the model's exponential.
        double push = std::min(1 - other.gap() / range(i), 1.5);
        for (int squaring = 0; squaring < 3; ++squaring) push *= push;
        Vec3 away = other.distance > 0 ? other.offset / -other.distance
                                       : directionFromId(batch.agents.id[batch.first + i], 2);
        if (dot(other.velocity, batch.get(batch.next, i)) <= 0) away -= leftOf(away) * kSidestep;
        Batch::put(batch.away, i,
                   batch.get(batch.away, i) +
                       away * (push * kPushAtContact * batch.speciesOf(i).separation_weight));
      });
}

// The way to the nearest obstacle or edge of a walled world that the body touches.
std::optional<Vec3> touchedWall(const Batch& batch, size_t i) {
  const Scene& scene = batch.scene;
  const Vec3 point = batch.pointOf(i);
  const double radius = batch.speciesOf(i).body_radius;
  std::optional<Vec3> nearest;
  if (scene.terrain && scene.terrain->mayBeNear(batch.placeOf(i), radius))
    nearest = scene.terrain->nearestSurface(point, radius);
  for (int side = 0; side < 4 && !scene.space.wraps(); ++side) {
    Vec3 way;
    way[side / 2] = side % 2 * scene.space.size()[side / 2] - point[side / 2];
    if (length(way) < (nearest ? length(*nearest) : radius)) nearest = way;
  }
  return nearest;
}

// Leaves a unit direction in `wish`, and in `urge` the speed on a free way.
void chooseDirections(Batch& batch) {
  for (size_t i = 0; i < batch.size; ++i) {
    const Species& species = batch.speciesOf(i);
    const Vec3 wish =
        species.max_speed > 0 ? limited(batch.get(batch.next, i) / species.max_speed, 1) : Vec3{};
    const Vec3 push = batch.get(batch.away, i);
    Vec3 direction = unit(wish + push);
    if (const std::optional<Vec3> wall = touchedWall(batch, i)) {
      const Vec3 normal = -unit(*wall);
      direction =
          unit(slideAlong(direction, normal) + normal * (1 - length(*wall) / species.body_radius));
    }
    batch.wantToGo(i, direction,
                   species.max_speed * std::min(std::max(length(wish), length(push)), 1.0));
  }
}

void measureGapsAhead(Batch& batch, Batch::Values<float>& gaps) {
  std::fill_n(gaps.begin(), batch.size, INFINITY);
  const auto free_gap = [&](const Species& one) {
    return one.max_speed * std::max(one.time_gap, 2 * batch.scene.settings.dt);
  };
  forEachOther(
      batch, radiusFor(batch, free_gap),
      [&](size_t i, const Other& other) {
        const Vec3 direction = batch.get(batch.wish, i);
        return other.gap() < gaps[i] && dot(direction, other.offset) > 0 &&
               std::abs(cross(direction, other.offset).z) < kSqueeze * other.contact;
      },
      [&](size_t i, const Other& other) {
        gaps[i] = static_cast<float>(std::max(other.gap(), 0.0));
      });
}

// People with somewhere to go get their wish from the behaviours. The others walk on.
void decidePedestrian(Batch& batch) {
  batch.clear(batch.next);
  for (size_t i = 0; i < batch.size; ++i) {
    const Species& species = batch.speciesOf(i);
    if (!species.hasRoute() && !species.direction)
      Batch::put(batch.next, i, unit(batch.velocityOf(i)) * species.max_speed);
  }
}

}  // namespace

// Whom a person minds depends on where they want to go, so they perceive in walk().
LawPasses pedestrianLaw(const Scene& /*scene*/) {
  return {[](Batch&) {}, decidePedestrian};
}

void walk(Batch& batch) {
  if (batch.profile.law != Law::kPedestrian) return;
  feelOthers(batch);
  chooseDirections(batch);
  Batch::Values<float> gaps;
  measureGapsAhead(batch, gaps);
  const double dt = batch.scene.settings.dt;
  for (size_t i = 0; i < batch.size; ++i) {
    const Species& species = batch.speciesOf(i);
    const double wanted = std::min<double>(batch.urge[i], gaps[i] / species.time_gap),
                 now = length(batch.velocityOf(i));
    const double speed = now + (wanted - now) * dt / std::max(species.reaction_time, dt);
    // Two who meet may each use half of the gap.
    Batch::put(batch.next, i, batch.get(batch.wish, i) * std::min(speed, gaps[i] / (2 * dt)));
  }
}

}  // namespace flockd
