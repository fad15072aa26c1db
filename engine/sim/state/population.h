#pragma once

#include <cstdint>
#include <vector>

#include "engine/sim/neighbours/agent_grid.h"
#include "engine/sim/settings.h"

namespace flockd {

// A value for each species of a population, ready to be loaded into SIMD lanes.
template <class T>
struct PerSpecies {
  std::vector<T> of_species;  // empty when all of them have `largest`
  T largest{};

  bool used() const { return largest != 0; }
  T of(uint32_t species) const { return of_species.empty() ? largest : of_species[species]; }
};

// How the species of one population regard those of another, with a bit for each of the latter.
struct Relations {
  PerSpecies<uint32_t> flocks_with, keeps_clear_of, chases, flees;
  bool heeds_all = false;  // each flocks with all of them, and keeps clear of all
};

// What a population's species are like. Forces are changes of velocity in one tick.
struct LaneParams {
  PerSpecies<float> perception_radius, separation_radius, alignment_radius, cohesion_radius;
  PerSpecies<float> flee_radius, food_radius;
  PerSpecies<float> view_limit;  // cos(fov / 2) * |cos(fov / 2)|, or kAllRound
  PerSpecies<float> separation_weight, alignment_weight, cohesion_weight;
  PerSpecies<float> attractor_weight, party_weight;
  PerSpecies<float> max_speed, min_speed, max_force, steering_force, wall_force;
  PerSpecies<float> noise, turn_cos, turn_sin, energy_use;
  PerSpecies<float> body_radius, time_gap, reaction_time;
  PerSpecies<float> idle_speed;  // of a person: max_speed, or 0 for one with somewhere to go

  static constexpr float kAllRound = -2;
};

// What follows from the settings for one population.
struct PopulationParams {
  std::vector<uint32_t> species;
  Law law = Law::kReynolds;
  double reach = 0;        // the largest radius of the law
  double solid_reach = 0;  // how far off an obstacle can matter
  RowLayout layout;
  LaneParams lanes;
  std::vector<Relations> relations;  // with each population

  bool narrow_view = false;
  // It sees all round, treats its members alike, and aligns as far as it coheres.
  bool plain_sight = false;
  bool limits_turns = false;
  bool has_routes = false, has_homes = false, has_directions = false, has_parties = false;
  bool has_formations = false;

  // Under the other laws a behaviour adds to a wished direction, and not to an acceleration.
  bool accelerates() const {
    return law == Law::kReynolds || law == Law::kLinear || law == Law::kNeural;
  }
};

// Species with one law and like radii share arrays and a grid. So a few far-sighted hawks do not
// coarsen the grid of a million starlings, and twenty mixed species are searched once.
// Predators are kept apart, so that the search for them passes over their prey.
struct Population {
  PopulationParams params;
  AgentGrid grid;
};

// Where a species lives: its population, and its bit in the Relations with that population.
struct Membership {
  uint32_t population = 0, bit = 0;
};

std::vector<PopulationParams> paramsFor(const Settings& settings);
std::vector<Membership> membershipsOf(const std::vector<PopulationParams>& all_params);
Columns columnsFor(const Settings& settings);

}  // namespace flockd
