#include "engine/sim/state/population.h"

#include <algorithm>
#include <functional>
#include <numbers>
#include <numeric>

#include "common/exact_math.h"

namespace flockd {
namespace {

constexpr size_t kSpeciesPerPopulation = 32;  // the bits of a relation
constexpr double kRadiansPerDegree = std::numbers::pi / 180;

double reachOf(const Species& species) {
  return std::max({species.perception_radius, species.separation_radius, species.alignment_radius,
                   species.cohesion_radius});
}

double viewLimit(const Species& species) {
  const double cosine = exact::cos(species.fov / 2 * kRadiansPerDegree);
  return species.fov < 360 ? cosine * std::abs(cosine) : Traits::kAllRound;
}

bool lists(const Names& names, const Species& species) {
  return std::ranges::find(names, species.name) != names.end();
}

bool flocksWith(const Species& one, const Species& other) {
  return one.flocks_with ? lists(*one.flocks_with, other) : &one == &other;
}

bool keepsClearOf(const Species& one, const Species& other) {
  return one.keeps_clear_of ? lists(*one.keeps_clear_of, other) : !lists(one.chases, other);
}

// The species of one population.
struct Members {
  const std::vector<Species>& all;
  const std::vector<uint32_t>& indices;

  template <class T = float>
  Trait<T> trait(auto value_of) const {
    const auto value = [&](uint32_t index) {
      return static_cast<T>(std::invoke(value_of, all[index]));
    };
    Trait<T> trait{{}, value(indices.front())};
    if (std::ranges::all_of(indices,
                            [&](uint32_t index) { return value(index) == trait.largest; })) {
      return trait;
    }
    trait.of_species.resize(all.size());
    for (const uint32_t index : indices) {
      trait.of_species[index] = value(index);
      trait.largest = std::max(trait.largest, trait.of_species[index]);
    }
    return trait;
  }

  bool any(auto holds) const {
    return std::ranges::any_of(indices,
                               [&](uint32_t index) { return std::invoke(holds, all[index]); });
  }

  Trait<uint32_t> relation(const std::vector<uint32_t>& others,
                           bool (*holds)(const Species&, const Species&)) const {
    return trait<uint32_t>([&](const Species& one) {
      uint32_t bits = 0;
      for (size_t slot = 0; slot < others.size(); ++slot) {
        if (holds(one, all[others[slot]])) bits |= 1U << slot;
      }
      return bits;
    });
  }
};

Traits traitsOf(const Members& members, const Settings& settings, bool accelerates) {
  const auto turn = [&](const Species& one) {
    return std::min(one.max_turn_rate.value_or(1e30) * settings.dt, 180.0) * kRadiansPerDegree;
  };
  const auto per_tick = [&](double Species::*force) {
    return members.trait([&](const Species& one) { return one.*force * settings.dt; });
  };
  return {
      .perception_radius = members.trait(&Species::perception_radius),
      .separation_radius = members.trait(&Species::separation_radius),
      .alignment_radius = members.trait(&Species::alignment_radius),
      .cohesion_radius = members.trait(&Species::cohesion_radius),
      .flee_radius = members.trait(&Species::flee_radius),
      .food_radius = members.trait(&Species::food_radius),
      .view_limit = members.trait(viewLimit),
      .separation_weight = members.trait(&Species::separation_weight),
      .alignment_weight = members.trait(&Species::alignment_weight),
      .cohesion_weight = members.trait(&Species::cohesion_weight),
      .attractor_weight = members.trait(&Species::attractor_weight),
      .party_weight = members.trait(&Species::party_weight),
      .max_speed = members.trait(&Species::max_speed),
      .min_speed = members.trait([&](const Species& one) {
        if (one.formation) return 0.0;  // it must hover
        return one.law == Law::kVicsek || one.law == Law::kCouzin ? one.max_speed : one.min_speed;
      }),
      .max_force = per_tick(&Species::max_force),
      .steering_force = per_tick(&Species::steering_force),
      .wall_force =
          accelerates ? per_tick(&Species::max_force) : members.trait(&Species::max_speed),
      .noise = members.trait(&Species::noise),
      .turn_cos = members.trait([&](const Species& one) { return exact::cos(turn(one)); }),
      .turn_sin = members.trait([&](const Species& one) { return exact::sin(turn(one)); }),
      .energy_use = per_tick(&Species::energy_use),
      .body_radius = members.trait(&Species::body_radius),
      .time_gap = members.trait(&Species::time_gap),
      .reaction_time = members.trait(&Species::reaction_time),
      .idle_speed = members.trait(
          [](const Species& one) { return one.hasRoute() || one.direction ? 0 : one.max_speed; }),
  };
}

bool isPredator(const Species& one, const std::vector<Species>& all) {
  return !one.chases.empty() ||
         std::ranges::any_of(all, [&](const Species& other) { return lists(other.flees, one); });
}

// How far off an obstacle can matter.
double solidReachOf(const Species& one, double dt) {
  const double stride = 1.001 * one.max_speed * dt;
  if (one.law == Law::kPedestrian)
    return std::max({one.perception_radius, one.body_radius, stride});
  return one.hasRoute() ? stride : std::max(one.look_ahead, stride);
}

std::vector<Profile> groupSpecies(const std::vector<Species>& species) {
  std::vector<std::pair<Law, bool>> kinds;
  for (const Species& one : species) kinds.emplace_back(one.law, isPredator(one, species));
  std::vector<uint32_t> order(species.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(
      order, {}, [&](uint32_t index) { return std::pair(kinds[index], -reachOf(species[index])); });
  std::vector<Profile> profiles;
  for (const uint32_t index : order) {
    const Species& one = species[index];
    if (profiles.empty() || kinds[profiles.back().species[0]] != kinds[index] ||
        one.law == Law::kNeural || profiles.back().reach > 2 * reachOf(one) ||
        profiles.back().species.size() == kSpeciesPerPopulation) {
      profiles.push_back({.law = one.law, .reach = reachOf(one)});
    }
    profiles.back().species.push_back(index);
  }
  for (Profile& profile : profiles) std::ranges::sort(profile.species);
  return profiles;
}

}  // namespace

std::vector<Profile> profilesFor(const Settings& settings) {
  std::vector<Profile> profiles = groupSpecies(settings.species);
  for (Profile& profile : profiles) {
    const Members members{settings.species, profile.species};
    profile.layout = RowLayout(settings.space(), profile.reach);
    for (const uint32_t index : profile.species) {
      profile.solid_reach =
          std::max(profile.solid_reach, solidReachOf(settings.species[index], settings.dt));
    }
    profile.traits = traitsOf(members, settings, profile.accelerates());
    for (const Profile& other : profiles) {
      profile.relations.push_back({
          members.relation(other.species, flocksWith),
          members.relation(other.species, keepsClearOf),
          members.relation(other.species,
                           [](const Species& a, const Species& b) { return lists(a.chases, b); }),
          members.relation(other.species,
                           [](const Species& a, const Species& b) { return lists(a.flees, b); }),
          !members.any([&](const Species& one) {
            return Members{settings.species, other.species}.any([&](const Species& two) {
              return !flocksWith(one, two) || !keepsClearOf(one, two);
            });
          }),
      });
    }
    profile.narrow_view = members.any([](const Species& one) { return one.fov < 360; });
    profile.plain_sight = !profile.narrow_view &&
                          profile.relations[&profile - profiles.data()].heeds_all &&
                          !members.any([](const Species& one) {
                            return one.alignment_radius != one.cohesion_radius;
                          });
    profile.limits_turns =
        members.any([](const Species& one) { return one.max_turn_rate.has_value(); });
    profile.has_routes = members.any(&Species::hasRoute);
    profile.has_formations = members.any([](const Species& one) { return one.slots != nullptr; });
    profile.has_homes = members.any([](const Species& one) { return one.home.has_value(); });
    profile.has_directions =
        members.any([](const Species& one) { return one.direction.has_value(); });
    profile.has_parties = members.any([](const Species& one) { return one.party_size > 1; });
  }
  return profiles;
}

std::vector<Membership> membershipsOf(const std::vector<Profile>& profiles) {
  std::vector<Membership> memberships;
  for (uint32_t population = 0; population < profiles.size(); ++population) {
    const std::vector<uint32_t>& species = profiles[population].species;
    memberships.resize(std::max<size_t>(memberships.size(), species.back() + 1));
    for (size_t slot = 0; slot < species.size(); ++slot) {
      memberships[species[slot]] = {population, 1U << slot};
    }
  }
  return memberships;
}

Columns columnsFor(const Settings& settings) {
  Columns columns{.depth = settings.world.z > 0};
  for (const Species& species : settings.species) {
    columns.energy |= species.energy_use > 0;
    columns.waypoint |= species.hasRoute() || species.formation;
    columns.party |= species.party_size > 1;
  }
  return columns;
}

}  // namespace flockd
