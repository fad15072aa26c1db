#pragma once

#include <limits>
#include <numbers>

#include "common/geometry.h"
#include "engine/sim/formulas/params.h"
#include "engine/sim/state/records.h"
#include "engine/sim/terrain/body_width.h"
#include "engine/sim/terrain/routes.h"

// A formula is a struct in a file with no include guard and no namespace. A driver includes it once
// for each kind of processor, after it has defined Real, Mask, Self, Observer, Neighbour and
// OneAgent. docs/architecture.md describes the kinds of formula. This is what all drivers share.
namespace flockd {

template <class... Formulas>
struct List {};

// Whom a sum over neighbours runs over.
enum class Among { kPerceivedAgents, kOwnPopulation, kAttractors };

// On the radius of a search for attractors. It covers the error of inverseRoot.
constexpr double kAttractorMargin = 1.001;

// The populations that a sum over neighbours is between.
struct Encounter {
  const StepView& world;
  const PopulationParams &own, &other;
  const Relations& relations;
};

// Whom a formula for one agent at a time is applied to, if it is not everyone.
enum class Those { kNearSolids, kNearGoals };

// Asks for the nearest that an agent sees within a radius.
struct Lookup {
  Relation relation;  // null for food
  Param radius;
  bool is_true = false;  // of true positions, and not of reports

  bool operator==(const Lookup&) const = default;
};

struct Nearest {
  // 1 at no distance, and 0 at the radius.
  FLOCKD_HOST_DEVICE float closeness(float radius) const {
    return static_cast<float>(1 - distance / radius);
  }
  // The lower id wins a tie.
  FLOCKD_HOST_DEVICE bool isNearerThan(const Nearest& other) const {
    return distance < other.distance || (distance == other.distance && id < other.id);
  }

  double distance;
  uint32_t id;
  Claim::Where where;
  Vec3 offset, velocity;
};

// Where an agent wants to go, and how much. A weight of 0 leaves it alone.
template <class Direction, class Weight>
struct Desire {
  Direction direction;
  Weight weight;
};
using AgentDesire = Desire<Vec3, double>;

// The unit velocity, or 0, with the bits that a formula in floats gives it.
inline FLOCKD_HOST_DEVICE Vec3 headingOf(Vec3f velocity) {
  const float speed = length(velocity);
  return speed > 0 ? (velocity * (1 / speed)).as<double>() : Vec3{};
}

// The members that a formula has say what kind it is.
template <class Formula>
constexpr bool kHasSums = requires {
  typename Formula::Sums;
};

template <class Formula>
constexpr bool kWorksInFloats = kHasSums<Formula> || requires {
  &Formula::decide;
};

template <class Formula>
constexpr bool kFinishes = requires {
  &Formula::finish;
};

template <class Formula>
constexpr bool kHeedsNearest = requires {
  typename Formula::OverListed;
};

template <class Formula>
constexpr bool kLooksUp = requires {
  &Formula::lookup;
};

template <class Formula>
constexpr bool kRunsRule = requires {
  &Formula::ruleOf;
};

template <class Formula>
constexpr Param forceOf() {
  if constexpr (requires { Formula::kForce; }) return Formula::kForce;
  return &SpeciesNumbers::tick_force;
}

template <class Formula>
constexpr bool kSteers = requires {
  &Formula::steer;
};

}  // namespace flockd
