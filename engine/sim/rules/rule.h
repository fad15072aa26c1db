#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/language/instruction.h"
#include "engine/sim/formulas/numeric_keys.h"

// A rule is what a user's formulas are compiled to, by engine/scenario/rule_compiler.cpp.
namespace flockd {

constexpr size_t kMostRegisters = 256, kMostStates = 8;

// The first registers. Code for neighbours finds these filled in. The weight is 1 for a neighbour.
// For any other candidate it is 0, and the distance is infinite.
enum NeighbourRegister : uint16_t {
  kWeightRegister,
  kOffsetRegisters,
  kVelocityRegisters = kOffsetRegisters + 3,
  kDistance2Register = kVelocityRegisters + 3,
  kIdRegister,
  kNeighbourRegisters
};

// Nearly every rule has the plain sums of those before the distance, so the neighbour loop makes
// them itself. They are in the next registers.
constexpr size_t kPlainSums = kDistance2Register;

// What a register holds for an agent before any code runs.
struct RuleInput {
  enum class Kind : uint16_t {
    kNumber,
    kHalfFractions,  // of its position on the axis `which`
    kVelocity,
    kState,
    kKey,
    kTiredKey,
    kEnergy,
    kTime,
    kId,
    kIdBits,
    kRandomBits  // the same for all agents, and new in each tick
  };

  bool operator==(const RuleInput&) const = default;

  Kind kind;
  uint16_t which = 0;
  float number = 0;
  double NumericKeys::*key = nullptr;
  uint16_t index = 0;  // of the register
};

struct RuleTick {
  float time;
  uint32_t random_bits;
};

// Between two registers; or from a column of state to a register.
struct RuleCopy {
  bool operator==(const RuleCopy&) const = default;

  uint16_t from, to;
};

// For each neighbour, total += value * weight.
struct RuleTerm {
  bool operator==(const RuleTerm&) const = default;

  uint16_t value, weight, total;
};

struct RuleTraits {
  bool operator==(const RuleTraits&) const = default;

  bool gives_velocity = false;
  bool has_sums = false;

  // What must be collected of each neighbour. With the id come its states.
  bool collects_neighbours = false, needs_velocities = false, needs_ids = false;
};

template <template <class> class List>
struct RuleOf {
  List<RuleInput> constants, inputs;
  List<language::Instruction> before_sums, for_neighbours, after_sums;
  List<RuleCopy> neighbour_states;
  List<RuleTerm> terms;

  // Each takes the value at the nearest neighbour. The first two are its squared distance and id.
  List<RuleCopy> at_nearest;

  List<uint16_t> motion;  // the register of each axis
  List<uint16_t> states;  // that of each column of state
  RuleTraits traits;
};

// Calls visit(list...) with the matching list of each.
void forEachList(auto visit, auto&... rules) {
  visit(rules.constants...);
  visit(rules.inputs...);
  visit(rules.before_sums...);
  visit(rules.for_neighbours...);
  visit(rules.after_sums...);
  visit(rules.neighbour_states...);
  visit(rules.terms...);
  visit(rules.at_nearest...);
  visit(rules.motion...);
  visit(rules.states...);
}

template <class T>
using ViewedList = std::span<const T>;
template <class T>
using OwnedList = std::vector<T>;

// As a formula reads it. With no lists it leaves an agent as it is.
using RuleView = RuleOf<ViewedList>;

struct Rule : RuleOf<OwnedList> {
  RuleView view() const;
  bool computesAs(const Rule& other) const;

  // For `inspect`: the registers of each sum, by its name.
  std::vector<std::pair<std::string, std::vector<uint16_t>>> sums;
};

// One of the agents' own numbers. Its named column has the index that it has in Settings::states.
struct StateColumn {
  static constexpr std::string_view kPrefix = "state.";

  std::string name;
  std::optional<std::array<double, 2>> range;  // for colours
};

}  // namespace flockd
