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
  return species.fov < 360 ? cosine * std::abs(cosine) : LaneParams::kAllRound;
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
  PerSpecies<T> param(auto value_of) const {
    const auto value = [&](uint32_t index) {
      return static_cast<T>(std::invoke(value_of, all[index]));
    };
    PerSpecies<T> param{{}, value(indices.front())};
    if (std::ranges::all_of(indices,
                            [&](uint32_t index) { return value(index) == param.largest; })) {
      return param;
    }
    param.of_species.resize(all.size());
    for (const uint32_t index : indices) {
      param.of_species[index] = value(index);
      param.largest = std::max(param.largest, param.of_species[index]);
    }
    return param;
  }

  bool any(auto holds) const {
    return std::ranges::any_of(indices,
                               [&](uint32_t index) { return std::invoke(holds, all[index]); });
  }

  PerSpecies<uint32_t> relation(const std::vector<uint32_t>& others,
                                bool (*holds)(const Species&, const Species&)) const {
    return param<uint32_t>([&](const Species& one) {
      uint32_t bits = 0;
      for (size_t slot = 0; slot < others.size(); ++slot) {
        if (holds(one, all[others[slot]])) bits |= 1U << slot;
      }
      return bits;
    });
  }
};

LaneParams laneParamsOf(const Members& members, const Settings& settings, bool accelerates) {
  const auto turn = [&](const Species& one) {
    return std::min(one.max_turn_rate.value_or(1e30) * settings.dt, 180.0) * kRadiansPerDegree;
  };
  const auto per_tick = [&](double Species::*force) {
    return members.param([&](const Species& one) { return one.*force * settings.dt; });
  };
  return {
      .perception_radius = members.param(&Species::perception_radius),
      .separation_radius = members.param(&Species::separation_radius),
      .alignment_radius = members.param(&Species::alignment_radius),
      .cohesion_radius = members.param(&Species::cohesion_radius),
      .flee_radius = members.param(&Species::flee_radius),
      .food_radius = members.param(&Species::food_radius),
      .view_limit = members.param(viewLimit),
      .separation_weight = members.param(&Species::separation_weight),
      .alignment_weight = members.param(&Species::alignment_weight),
      .cohesion_weight = members.param(&Species::cohesion_weight),
      .attractor_weight = members.param(&Species::attractor_weight),
      .party_weight = members.param(&Species::party_weight),
      .max_speed = members.param(&Species::max_speed),
      .min_speed = members.param([&](const Species& one) {
        if (one.formation) return 0.0;  // it must hover
        return one.law == Law::kVicsek || one.law == Law::kCouzin ? one.max_speed : one.min_speed;
      }),
      .max_force = per_tick(&Species::max_force),
      .steering_force = per_tick(&Species::steering_force),
      .wall_force =
          accelerates ? per_tick(&Species::max_force) : members.param(&Species::max_speed),
      .noise = members.param(&Species::noise),
      .turn_cos = members.param([&](const Species& one) { return exact::cos(turn(one)); }),
      .turn_sin = members.param([&](const Species& one) { return exact::sin(turn(one)); }),
      .energy_use = per_tick(&Species::energy_use),
      .body_radius = members.param(&Species::body_radius),
      .time_gap = members.param(&Species::time_gap),
      .reaction_time = members.param(&Species::reaction_time),
      .idle_speed = members.param(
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

std::vector<PopulationParams> groupSpecies(const std::vector<Species>& species) {
  std::vector<std::pair<Law, bool>> kinds;
  for (const Species& one : species) kinds.emplace_back(one.law, isPredator(one, species));
  std::vector<uint32_t> order(species.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(
      order, {}, [&](uint32_t index) { return std::pair(kinds[index], -reachOf(species[index])); });
  std::vector<PopulationParams> all_params;
  for (const uint32_t index : order) {
    const Species& one = species[index];
    if (all_params.empty() || kinds[all_params.back().species[0]] != kinds[index] ||
        one.law == Law::kNeural || all_params.back().reach > 2 * reachOf(one) ||
        all_params.back().species.size() == kSpeciesPerPopulation) {
      all_params.push_back({.law = one.law, .reach = reachOf(one)});
    }
    all_params.back().species.push_back(index);
  }
  for (PopulationParams& params : all_params) std::ranges::sort(params.species);
  return all_params;
}

}  // namespace

std::vector<PopulationParams> paramsFor(const Settings& settings) {
  std::vector<PopulationParams> all_params = groupSpecies(settings.species);
  for (PopulationParams& params : all_params) {
    const Members members{settings.species, params.species};
    params.layout = RowLayout(settings.space(), params.reach);
    for (const uint32_t index : params.species) {
      params.solid_reach =
          std::max(params.solid_reach, solidReachOf(settings.species[index], settings.dt));
    }
    params.lanes = laneParamsOf(members, settings, params.accelerates());
    for (const PopulationParams& other : all_params) {
      params.relations.push_back({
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
    params.narrow_view = members.any([](const Species& one) { return one.fov < 360; });
    params.plain_sight = !params.narrow_view &&
                         params.relations[&params - all_params.data()].heeds_all &&
                         !members.any([](const Species& one) {
                           return one.alignment_radius != one.cohesion_radius;
                         });
    params.limits_turns =
        members.any([](const Species& one) { return one.max_turn_rate.has_value(); });
    params.has_routes = members.any(&Species::hasRoute);
    params.has_formations = members.any([](const Species& one) { return one.slots != nullptr; });
    params.has_homes = members.any([](const Species& one) { return one.home.has_value(); });
    params.has_directions =
        members.any([](const Species& one) { return one.direction.has_value(); });
    params.has_parties = members.any([](const Species& one) { return one.party_size > 1; });
  }
  return all_params;
}

std::vector<Membership> membershipsOf(const std::vector<PopulationParams>& all_params) {
  std::vector<Membership> memberships;
  for (uint32_t population = 0; population < all_params.size(); ++population) {
    const std::vector<uint32_t>& species = all_params[population].species;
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
