#include "engine/scenario/rule_compiler.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/error.h"
#include "common/language/assembly.h"
#include "common/text.h"
#include "engine/scenario/rule_keys.h"
#include "engine/scenario/rule_scope.h"

namespace flockd {
namespace {

using language::Node;
using language::Op;
using language::Value;

// The first random stream of each rule.
constexpr uint32_t kLawStreams = 0, kForceStreams = 1 << 20, kStartStreams = 2 << 20;

class RuleCompiler {
 public:
  RuleCompiler(const Settings& settings, uint32_t first_stream) : scope_(settings, first_stream) {}

  void defineAll(const RuleTexts& texts);
  void setMotion(const std::string& text, RuleScope::Place place, const std::string& key);
  void addState(const std::string& text, RuleScope::Place place, const std::string& key);
  void keepState(size_t column) { states_.push_back(scope_.stateOf(column)); }

  // Errors name `key`.
  std::shared_ptr<Rule> finish(const std::string& key);

 private:
  using Reduce = Value (RuleCompiler::*)(const Value&);

  void defineOverNeighbours(const std::optional<NamedFormulas>& texts, const std::string& group,
                            Reduce reduce);
  Value sumOf(const Value& term);
  Value meanOf(const Value& term);
  Value atNearest(const Value& term);
  Value eachPart(const Value& value, auto convert) const;
  Node total(Node value, Node weight);
  Node nearest(Node value, float otherwise);
  Node weightOf(Node factor);
  Node inOwnRegister(Node node);
  std::vector<Node> results() const;
  RuleTraits traitsFor(std::span<const Node> results) const;

  RuleScope scope_;
  const language::Algebra& algebra_ = scope_.algebra;
  language::Graph& graph_ = scope_.graph;
  const Node weight_ = scope_.fixed[kWeightRegister];
  Names over_neighbours_;
  std::map<std::pair<Node, Node>, Node> totals_;  // by weight and value
  std::vector<std::pair<Node, Node>> at_nearest_;
  std::vector<Node> motion_, states_;
  std::vector<std::pair<std::string, std::vector<Node>>> shown_;
};

void RuleCompiler::defineAll(const RuleTexts& texts) {
  scope_.define("n", [this] { return sumOf(algebra_.constant(1)); });
  defineOverNeighbours(texts.sums, "formula.sums.", &RuleCompiler::sumOf);
  defineOverNeighbours(texts.means, "formula.means.", &RuleCompiler::meanOf);
  defineOverNeighbours(texts.nearest, "formula.nearest.", &RuleCompiler::atNearest);
  const NamedFormulas lets = texts.let.value_or(NamedFormulas());
  for (const auto& let : lets) {
    const std::string key = "formula.let." + let.first;
    scope_.define(let.first, [this, key, text = let.second] {
      return scope_.translate(text, RuleScope::Place::kLet, key);
    });
  }
  for (const std::string& name : over_neighbours_)
    shown_.emplace_back(name, algebra_.partsOf(scope_.valueOf(name)));
  for (const auto& let : lets)
    scope_.valueOf(let.first);  // for the mistakes of one that is not used
}

void RuleCompiler::defineOverNeighbours(const std::optional<NamedFormulas>& texts,
                                        const std::string& group, Reduce reduce) {
  for (const auto& one : texts.value_or(NamedFormulas())) {
    over_neighbours_.push_back(one.first);
    scope_.define(one.first, [this, reduce, group, one] {
      return (this->*reduce)(
          scope_.translate(one.second, RuleScope::Place::kSum, group + one.first));
    });
  }
}

Value RuleCompiler::eachPart(const Value& value, auto convert) const {
  if (!value.isVector()) return {convert(value.factor)};
  return algebra_.vector([&](int axis) { return convert(algebra_.part(value, axis)); });
}

// 0 for a candidate that is no neighbour, whatever the factor is there.
Node RuleCompiler::weightOf(Node factor) {
  if (graph_.valueOf(factor) == 1) return weight_;
  const language::Graph::Entry& entry = graph_[factor];
  if (entry.op == Op::kIfLess && entry.operands[0] == scope_.fixed[kDistance2Register])
    return factor;  // such a candidate is infinitely far away
  return graph_.apply(Op::kChoose, weight_, factor, graph_.constant(0));
}

// Whether a total is 0 or -0 may depend on the candidates, so 0 is added to it.
Node RuleCompiler::total(Node value, Node weight) {
  for (size_t plain = 0; plain < kPlainSums && weight == weight_; ++plain) {
    if (value == scope_.fixed[plain]) return scope_.fixed[kNeighbourRegisters + plain];
  }
  const auto [found, is_new] = totals_.emplace(std::pair(weight, value), 0);
  if (is_new) found->second = scope_.input({RuleInput::Kind::kNumber}, language::kOfSums);
  return graph_.apply(Op::kAdd, found->second, graph_.constant(0));
}

Value RuleCompiler::sumOf(const Value& term) {
  const auto is_of_neighbour = [&](Node node) {
    return (graph_[node].stages & language::kOfNeighbour) != 0;
  };
  if (algebra_.hasBoundedParts(term) &&
      std::ranges::all_of(std::span(*term.parts).first(algebra_.dimensions), is_of_neighbour)) {
    const Node weight = weightOf(term.factor);
    return algebra_.vector([&](int axis) { return total((*term.parts)[axis], weight); });
  }
  return eachPart(term, [&](Node part) { return total(weight_, weightOf(part)); });
}

Value RuleCompiler::meanOf(const Value& term) {
  const Value sum = sumOf(term), count = scope_.valueOf("n");
  return algebra_.divide(sum, algebra_.apply(Op::kMax, count, algebra_.constant(1)));
}

Node RuleCompiler::nearest(Node value, float otherwise) {
  const Node taken = scope_.input({RuleInput::Kind::kNumber, 0, otherwise}, language::kOfSums);
  return at_nearest_.emplace_back(value, taken).second;
}

Value RuleCompiler::atNearest(const Value& term) {
  if (at_nearest_.empty()) {
    nearest(scope_.fixed[kDistance2Register], INFINITY);
    nearest(scope_.fixed[kIdRegister], 0);
  }
  return eachPart(term, [&](Node part) { return nearest(weightOf(part), 0); });
}

// A constant's register has one value, and not one for each agent.
Node RuleCompiler::inOwnRegister(Node node) {
  return graph_.valueOf(node) ? graph_.apply(Op::kCopy, node) : node;
}

void RuleCompiler::setMotion(const std::string& text, RuleScope::Place place,
                             const std::string& key) {
  const Value value = scope_.translate(text, place, key);
  if (!value.isVector() && !algebra_.isZero(value)) {
    throw InputError("bad_formula",
                     fmt::format("{}: '{}' is a number, and must be a vector", key, excerpt(text)));
  }
  for (const Node part : algebra_.partsOf(algebra_.vectorOf(value)))
    motion_.push_back(inOwnRegister(part));
}

void RuleCompiler::addState(const std::string& text, RuleScope::Place place,
                            const std::string& key) {
  const Value value = scope_.translate(text, place, key);
  if (value.isVector()) {
    throw InputError("bad_formula",
                     fmt::format("{}: '{}' is a vector, and must be a number", key, excerpt(text)));
  }
  states_.push_back(inOwnRegister(value.factor));
}

std::vector<Node> RuleCompiler::results() const {
  std::vector<Node> all = motion_;
  all.insert(all.end(), states_.begin(), states_.end());
  for (const auto& sum : shown_) all.insert(all.end(), sum.second.begin(), sum.second.end());
  for (const auto& [term, sum] : totals_) all.insert(all.end(), {term.first, term.second, sum});
  for (const auto& [value, taken] : at_nearest_) all.insert(all.end(), {value, taken});
  return all;
}

RuleTraits RuleCompiler::traitsFor(std::span<const Node> results) const {
  const std::vector<Node> needed = graph_.neededFor(results);
  const auto is_needed = [&](Node node) { return std::ranges::binary_search(needed, node); };
  const auto is_sum = [&](Node node) { return (graph_[node].stages & language::kOfSums) != 0; };
  return {.has_sums = std::ranges::any_of(needed, is_sum),
          .collects_neighbours = !totals_.empty() || !at_nearest_.empty(),
          .needs_velocities = std::ranges::any_of(
              std::span(scope_.fixed).subspan(kVelocityRegisters, 3), is_needed),
          .needs_ids = is_needed(scope_.fixed[kIdRegister]) ||
                       std::ranges::any_of(scope_.neighbour_states, is_needed,
                                           &std::pair<const size_t, Node>::second)};
}

std::shared_ptr<Rule> RuleCompiler::finish(const std::string& key) {
  const std::vector<Node> wanted = results();
  const language::Assembly assembly(graph_, wanted, scope_.fixed);
  if (assembly.register_count > kMostRegisters) {
    throw InputError("limit", fmt::format("'{}' holds {} numbers at once, and may hold at most {}",
                                          key, assembly.register_count, kMostRegisters));
  }
  const auto at = [&](Node node) { return *assembly.registerOf(node); };
  const auto each_at = [&](const std::vector<Node>& nodes) {
    std::vector<uint16_t> registers(nodes.size());
    std::ranges::transform(nodes, registers.begin(), at);
    return registers;
  };
  auto rule = std::make_shared<Rule>();
  for (const auto [index, value] : assembly.constants)
    rule->constants.push_back({.number = static_cast<float>(value), .index = index});
  for (const auto& [node, input] : scope_.inputs) {
    if (assembly.registerOf(node)) rule->inputs.emplace_back(input).index = at(node);
  }
  rule->before_sums = assembly.code[0];
  rule->for_neighbours = assembly.code[1];
  rule->after_sums = assembly.code[2];
  for (const auto& [column, node] : scope_.neighbour_states) {
    if (assembly.registerOf(node)) rule->neighbour_states.push_back({uint16_t(column), at(node)});
  }
  for (const auto& [term, sum] : totals_)
    rule->terms.push_back({at(term.second), at(term.first), at(sum)});
  for (const auto& [value, taken] : at_nearest_) rule->at_nearest.push_back({at(value), at(taken)});
  rule->motion = each_at(motion_);
  rule->states = each_at(states_);
  for (const auto& [name, parts] : shown_) rule->sums.emplace_back(name, each_at(parts));
  rule->traits = traitsFor(wanted);
  return rule;
}

const StateText* stateTextOf(const Species& species, const std::string& name) {
  const std::optional<StateTexts>& states = species.formula.state;
  return states && states->contains(name) ? &states->at(name) : nullptr;
}

std::shared_ptr<const Rule> compileLaw(const Settings& settings, const Species& species) {
  constexpr RuleScope::Place kPlace = RuleScope::Place::kResult;
  const RuleTexts& texts = species.formula;
  if (texts.acceleration && texts.velocity)
    throw InputError("bad_value", "'formula' has an acceleration and a velocity; give one of them");
  RuleCompiler compiler(settings, kLawStreams);
  compiler.defineAll(texts);
  if (texts.acceleration) compiler.setMotion(*texts.acceleration, kPlace, "formula.acceleration");
  if (texts.velocity) compiler.setMotion(*texts.velocity, kPlace, "formula.velocity");
  for (size_t column = 0; column < settings.states.size(); ++column) {
    const std::string& name = settings.states[column].name;
    const StateText* state = stateTextOf(species, name);
    state != nullptr && state->update
        ? compiler.addState(*state->update, kPlace, "formula.state." + name + ".update")
        : compiler.keepState(column);
  }
  const std::shared_ptr<Rule> rule = compiler.finish("formula");
  rule->traits.gives_velocity = texts.velocity.has_value();
  return rule;
}

std::shared_ptr<const Rule> compileForce(const Settings& settings, const Species& species) {
  RuleCompiler compiler(settings, kForceStreams);
  compiler.setMotion(*species.force, RuleScope::Place::kForce, "force");
  return compiler.finish("force");
}

std::shared_ptr<const Rule> compileStart(const Settings& settings, const Species& species) {
  RuleCompiler compiler(settings, kStartStreams);
  for (const StateColumn& column : settings.states) {
    const StateText* state = stateTextOf(species, column.name);
    compiler.addState(state != nullptr ? state->start : "0", RuleScope::Place::kStart,
                      "formula.state." + column.name + ".start");
  }
  return compiler.finish("formula.state");
}

// Every species has every state, so that any neighbour can read it.
std::vector<StateColumn> statesOf(const std::vector<Species>& all) {
  std::map<std::string, StateColumn> by_name;
  for (const Species& species : all) {
    for (const auto& [name, state] : species.formula.state.value_or(StateTexts())) {
      StateColumn& column = by_name.emplace(name, StateColumn{name}).first->second;
      if (!column.range) column.range = state.range;
    }
  }
  if (by_name.size() > kMostStates) {
    throw InputError(
        "limit",
        fmt::format("'formula.state' may have at most {} names, over all species", kMostStates));
  }
  std::vector<StateColumn> columns;
  for (const auto& [name, column] : by_name) {
    for (const StateColumn& other : columns) {
      if (!equalIgnoringCase(name, other.name)) continue;
      throw InputError("bad_value", fmt::format("a state file could not tell the states '{}' and "
                                                "'{}' apart",
                                                other.name, name));
    }
    columns.push_back(column);
  }
  return columns;
}

}  // namespace

void compileRules(Settings& settings, bool lists_species) {
  settings.states = statesOf(settings.species);
  for (Species& species : settings.species) {
    try {
      // Also under another law, so that a mistake never lies in wait.
      const auto law = species.formula != RuleTexts() ? compileLaw(settings, species) : nullptr;
      if (species.law == formulaLaw()) species.law_rule = law;
      if (species.force) species.force_rule = compileForce(settings, species);
      if (species.formula.state) species.start_rule = compileStart(settings, species);
    } catch (const InputError& error) {
      throw lists_species ? error.within("species." + excerpt(species.name)) : error;
    }
  }
}

}  // namespace flockd
