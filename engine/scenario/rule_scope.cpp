#include "engine/scenario/rule_scope.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "common/error.h"
#include "engine/scenario/key.h"
#include "engine/scenario/variables.h"
#include "engine/sim/execution/abandon.h"

namespace flockd {
namespace {

using InputKind = RuleInput::Kind;
using language::Op;

constexpr size_t kMostNodes = 10'000;

// The keys of a species that are plain numbers.
const std::map<std::string, double NumericKeys::*, std::less<>>& numericKeys() {
  static const auto kKeys = [] {
    std::map<std::string, double NumericKeys::*, std::less<>> keys;
    for (const Key<Species>& key : speciesKeys()) {
      if (key.number != nullptr) keys.emplace(key.field.name, key.number);
    }
    return keys;
  }();
  return kKeys;
}

}  // namespace

RuleScope::RuleScope(const Settings& settings, uint32_t first_stream)
    : algebra(graph, settings.space().dimensions()),
      settings_(settings),
      next_stream_(first_stream) {
  for (size_t index = 0; index < fixed.size(); ++index)
    fixed[index] =
        graph.input(index < kNeighbourRegisters ? language::kOfNeighbour : language::kOfSums,
                    index < kPlainSums);
  defineBuiltIns();
  defineStates();
}

void RuleScope::defineBuiltIns() {
  const auto number = [&](const char* name, InputKind kind) {
    define(name, [this, kind] { return Value{sharedInput({kind})}; });
  };
  const auto vector = [&](const char* name, auto part) {
    define(name, [this, part] { return algebra.vector(part); });
  };
  number("t", InputKind::kTime);
  number("id", InputKind::kId);
  number("energy", InputKind::kEnergy);
  define("dt", [this] { return algebra.constant(settings_.dt); });
  define("d", [this] { return Value{graph.lengthFrom(fixed[kDistance2Register])}; });
  vector("o", [this](int axis) { return fixed[kOffsetRegisters + axis]; });
  vector("vj", [this](int axis) { return fixed[kVelocityRegisters + axis]; });
  vector("v", [this](uint16_t axis) { return sharedInput({InputKind::kVelocity, axis}); });
  vector("world", [this](int axis) { return graph.constant(settings_.world[axis]); });
  vector("p", [this](uint16_t axis) {
    const Value halves{sharedInput({InputKind::kHalfFractions, axis})};
    const Value along =
        algebra.multiply(halves, algebra.constant(2 * settings_.space().quantum()[axis]));
    return algebra.add(along, algebra.constant(settings_.origin[axis])).factor;
  });
}

void RuleScope::defineStates() {
  for (size_t column = 0; column < settings_.states.size(); ++column) {
    const std::string& name = settings_.states[column].name;
    define(name, [this, column] { return Value{stateOf(column)}; });
    define(name + "_j", [this, column] {
      return Value{neighbour_states[column] = graph.input(language::kOfNeighbour)};
    });
  }
}

void RuleScope::define(const std::string& name, std::function<Value()> make) {
  if (definitions_.emplace(name, Definition{std::move(make)}).second) return;
  throw InputError(
      "bad_formula",
      fmt::format("'{}' already has a meaning in a formula; choose another name", name));
}

RuleScope::Value RuleScope::valueOf(const std::string& name) {
  Definition& definition = definitions_.at(name);
  if (definition.value) return *definition.value;
  if (std::exchange(definition.is_being_made, true))
    throw InputError("bad_formula", fmt::format("'{}' depends on itself", name));
  return *(definition.value = definition.make());
}

// The user's own names go before keys, so that a new key changes no scenario.
std::optional<RuleScope::Value> RuleScope::find(std::string_view name, Place place) {
  const auto refuse = [&](const char* why) {
    return InputError("bad_formula", fmt::format(fmt::runtime(why), name));
  };
  const auto variable = settings_.variables.find(withoutVariablePrefix(name));
  if (!definitions_.contains(name)) {
    if (variable != settings_.variables.end()) return algebra.constant(variable->second);
    const auto found = numericKeys().find(name);
    return found != numericKeys().end() ? std::optional(key(found->second)) : std::nullopt;
  }
  if (variable != settings_.variables.end())
    throw refuse("'{0}' is also a variable; rename that, or write variables.{0} for it");

  const Value value = valueOf(std::string(name));
  const language::Stages stages = algebra.stagesOf(value);
  if ((stages & language::kOfNeighbour) != 0 && place != Place::kSum && place != Place::kLet)
    throw refuse("'{}' refers to one neighbour, so it needs formula.sums, .means or .nearest");
  if ((stages & language::kOfSums) != 0 && place == Place::kSum)
    throw refuse("'{}' is known only after all the sums");
  const bool is_state = std::ranges::count(settings_.states, name, &StateColumn::name) > 0;
  if (place == Place::kStart && (is_state || name == "t"))
    throw refuse("a state's start formula cannot read '{}'");
  return value;
}

Names RuleScope::names() const {
  Names all;
  for (const auto& definition : definitions_) all.push_back(definition.first);
  for (const auto& variable : settings_.variables) all.push_back(variable.first);
  for (const auto& key : numericKeys()) all.push_back(key.first);
  return all;
}

RuleScope::Value RuleScope::translate(const std::string& text, Place place,
                                      const std::string& key) {
  stopIfAbandoned();
  const std::array<language::Function, 3> functions{{
      {"steer", 1, 1, [&](auto&, auto operands) { return steer(operands[0]); }},
      {"random", 0, 0, [&](auto&, auto) { return random(place); }},
      {"normal", 0, 0, [&](auto&, auto) { return normal(place); }},
  }};
  try {
    const Value value =
        language::translate(text, algebra,
                            {[&](std::string_view name) { return find(name, place); },
                             [&] { return names(); }, functions});
    if (graph.size() <= kMostNodes) return value;
    throw InputError("limit", fmt::format("a rule may have at most {} operations", kMostNodes));
  } catch (const InputError& error) {
    throw error.within(key);
  }
}

RuleScope::Node RuleScope::input(const RuleInput& input, language::Stages stage) {
  return inputs.emplace_back(graph.input(stage, input.kind == InputKind::kVelocity), input).first;
}

RuleScope::Node RuleScope::sharedInput(const RuleInput& wanted) {
  const auto found = std::ranges::find(inputs, wanted, &std::pair<Node, RuleInput>::second);
  return found != inputs.end() ? found->first : input(wanted);
}

RuleScope::Value RuleScope::key(double NumericKeys::*member, InputKind kind) {
  return {sharedInput({.kind = kind, .key = member})};
}

// As steering() in engine/sim/formulas/steering.h, but for a unit of time.
RuleScope::Value RuleScope::steer(const Value& direction) {
  const Value heading = algebra.unit(direction);
  const Value wanted =
      algebra.multiply(heading, key(&NumericKeys::max_speed, InputKind::kTiredKey));
  const Value change = algebra.subtract(wanted, valueOf("v"));
  const Value limited = algebra.limit(change, key(&NumericKeys::max_force));
  return {graph.apply(Op::kChoose, heading.factor, limited.factor, graph.constant(0)),
          limited.parts};
}

// Scrambling with the tick's bits only once would hand the same numbers to other ids in some ticks.
RuleScope::Value RuleScope::random(Place place) {
  const Node tick = sharedInput({InputKind::kRandomBits});
  Node bits = sharedInput({InputKind::kIdBits});
  for (const Node key : {tick, tick, graph.constant(next_stream_++)})
    bits = graph.apply(Op::kScramble, bits, key);
  if (place == Place::kSum) bits = graph.apply(Op::kScramble, bits, fixed[kIdRegister]);
  return {graph.apply(Op::kUniform, bits)};
}

// By Box and Muller.
RuleScope::Value RuleScope::normal(Place place) {
  const Value logarithm = algebra.apply(Op::kLog, random(place));
  const Value size = algebra.apply(Op::kSqrt, algebra.multiply(logarithm, algebra.constant(-2)));
  const Value turn = random(place);
  const Value angle = algebra.multiply(turn, algebra.constant(2 * std::numbers::pi));
  return algebra.multiply(size, algebra.apply(Op::kCos, angle));
}

}  // namespace flockd
