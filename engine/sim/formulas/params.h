#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>

#include "common/space.h"
#include "engine/sim/formulas/law_facts.h"
#include "engine/sim/neighbours/row_index.h"
#include "engine/sim/rules/rule.h"
#include "engine/sim/state/network.h"

// What a formula may read. It is all numbers and pointers, so it can be copied to any processor.
namespace flockd {

class Routes;
class Terrain;

// A species' keys, and the numbers that follow from them. One that follows from a key that may
// have a spread must be a plain multiple of it, so that it can be scaled for each agent.
struct SpeciesNumbers : NumericKeys {
  static constexpr double kAllRound = -2;

  // Changes of velocity, and of energy for each unit of speed, in one tick.
  double tick_force = 0, tick_steering_force = 0, tick_energy_use = 0;
  double wall_force = 0;
  double lowest_speed = 0;  // min_speed, unless it must hover or the law has one speed only
  double idle_speed = 0;    // max_speed, or 0 for one that has somewhere to go
  double view_limit = 0;    // cos(fov / 2) * |cos(fov / 2)|, or kAllRound
  double turn_cos = 0, turn_sin = 0;  // of the sharpest turn in a tick
};

// Names one of those numbers, as in &SpeciesNumbers::max_speed.
using Param = double SpeciesNumbers::*;

struct SpeciesParams : SpeciesNumbers {
  // Slots count from 1. Null if there is none of that number.
  FLOCKD_HOST_DEVICE const Vec3* slot(uint32_t number) const {
    return number - 1 < slot_count ? slots + number - 1 : nullptr;
  }

  const LawFacts* law = nullptr;
  std::optional<Vec3> home, direction;
  const Vec3* slots = nullptr;  // of its formation
  uint32_t slot_count = 0;
  NetworkView network;
  bool has_route = false, loops_route = false, has_parties = false, limits_turns = false;
  bool chases = false, catches_alone = false, flees = false, has_force = false;
  bool has_own_goal = false;
  uint32_t catchers = 1;
  double mass = 0, friction = 0;
};

// For the index of a column that is not there.
constexpr int16_t kNoColumn = -1;

// And of an agent.
constexpr uint32_t kNobody = UINT32_MAX;

// A value for each species of a population, ready to be loaded into lanes.
template <class T>
struct PerSpecies {
  const T* of_species = nullptr;  // null when all of them have `largest`
  T largest{};
  // Where agents of one species differ, `of_species` is set, and so are these.
  int16_t slot = kNoColumn;    // among the population's own_numbers
  int16_t column = kNoColumn;  // the named column that holds this very number, if one does

  FLOCKD_HOST_DEVICE bool used() const { return largest != 0; }
  FLOCKD_HOST_DEVICE T of(uint32_t species) const {
    return of_species == nullptr ? largest : of_species[species];
  }
};

// A number of which each agent of a population has its own value.
struct OwnNumber {
  struct Source {
    float value = 0;
    int16_t column = kNoColumn;  // a named column, by which the value is multiplied
  };

  size_t index = 0;  // among the SpeciesNumbers
  bool changes_in_zones = false;
  const Source* of_species = nullptr;
};

// How the species of one population regard those of another, with a bit for each of the latter.
struct Relations {
  PerSpecies<uint32_t> flocks_with, keeps_clear_of, chases, flees;
  bool heeds_all = false;  // each flocks with all of them, and keeps clear of all
};

// Names one of those, as in &Relations::chases.
using Relation = PerSpecies<uint32_t> Relations::*;

// Species with one law and like radii share arrays and a grid. So a few far-sighted hawks do not
// coarsen the grid of a million starlings, and twenty mixed species are searched once.
// Predators are kept apart, so that the search for them passes over their prey.
struct PopulationParams {
  static constexpr size_t kNumbers = sizeof(SpeciesNumbers) / sizeof(double);

  // The compiler works this out for a constant.
  [[gnu::always_inline]] static FLOCKD_HOST_DEVICE size_t indexOf(Param param) {
    static constexpr SpeciesNumbers kAny;
    return (reinterpret_cast<const char*>(&(kAny.*param)) - reinterpret_cast<const char*>(&kAny)) /
           sizeof(double);
  }
  [[gnu::always_inline]] FLOCKD_HOST_DEVICE const PerSpecies<float>& operator[](Param param) const {
    return numbers[indexOf(param)];
  }

  // All its species have the same. With 0, they go by their radii.
  FLOCKD_HOST_DEVICE uint32_t nearestNeighbours() const {
    return static_cast<uint32_t>((*this)[&SpeciesNumbers::nearest_neighbors].largest);
  }

  std::span<const uint32_t> species;
  const LawFacts* law = nullptr;
  double reach = 0;        // the largest radius of the law
  double solid_reach = 0;  // how far off an obstacle can matter
  RowLayout layout;
  const Relations* relations = nullptr;  // with each population
  bool narrow_view = false;
  // It sees all round, treats its members alike, and aligns as far as it coheres.
  bool plain_sight = false;
  std::array<PerSpecies<float>, kNumbers> numbers;
  std::span<const OwnNumber> own_numbers;
  RuleView law_rule, force;
};

// Where a species lives: its population, and its bit in the Relations with that population.
struct Membership {
  uint32_t population = 0, bit = 0;
};

enum class Boundary { kWrapping, kBounce, kSoft, kClamp };

// The world, as far as it is the same for all agents.
struct StepView {
  // The straight way that an agent went in a tick, which may be more than once round a torus.
  FLOCKD_HOST_DEVICE Vec3 wayOfMove(const Place& start, const Place& end, Vec3 velocity) const {
    const Vec3 from = space.point(start);
    return space.imageNear(space.point(end), from + velocity * dt) - from;
  }

  Space space;
  double diagonal = 0;
  double dt = 0;
  Boundary boundary_mode = Boundary::kWrapping;
  double boundary_margin = 0, boundary_weight = 0;
  double smoothing = 0, max_acceleration = 0;  // of a body; the latter may be infinite
  bool has_attractors = false, has_food = false, has_fence = false;
  int16_t own_goal_column = kNoColumn;  // the first of kOwnGoalColumns among the named ones
  const SpeciesParams* species = nullptr;
  const Terrain* terrain = nullptr;  // null when nothing is solid
  const Routes* routes = nullptr;
};

static_assert(std::is_trivially_copyable_v<StepView> &&
              std::is_trivially_copyable_v<SpeciesParams> &&
              std::is_trivially_copyable_v<PopulationParams>);

}  // namespace flockd
