#include "common/formula.h"

#include <algorithm>
#include <map>
#include <set>

#include "common/exact_math.h"
#include "common/language/arrays.h"
#include "common/language/assembly.h"
#include "common/language/doubles.h"
#include "common/language/syntax.h"
#include "common/language/translate.h"

namespace flockd {
namespace {

using language::Op;

// Outside its domain a function has the same value in every C library.
double computeWithSameBits(Op op, double a, double b, double c) {
  if (std::isfinite(a)) {
    if (op == Op::kSin) return exact::sin(a);
    if (op == Op::kCos) return exact::cos(a);
    if (op == Op::kExp) return exact::exp(a);
    if (op == Op::kLog && a > 0) return exact::log(a);
  }
  return language::compute(op, a, b, c);
}

template <auto kCompute>
void runInDoubles(std::span<const language::Instruction> code, double* registers,
                  std::span<const language::Lookup> lookups, std::span<const double> values) {
  for (const auto& [op, result, a, b, c] : code) {
    const double x = registers[a.index], y = registers[b.index], z = registers[c.index];
    registers[result] = op == language::kLookUp ? lookups[static_cast<size_t>(x)](values, y, z)
                                                : kCompute(op, x, y, z);
  }
}

}  // namespace

Formula::Formula(std::string text, const std::vector<std::string>& variables, Math math,
                 const language::Arrays* arrays)
    : text_(std::move(text)), math_(math) {
  language::Graph graph;
  language::ArrayScope array_scope(arrays, graph, lookups_);
  std::map<std::string_view, language::Node> inputs;
  std::vector<language::Node> in_order;
  const auto find = [&](std::string_view name) -> std::optional<language::Value> {
    if (const auto array = array_scope.find(name)) return array;
    if (!inputs.contains(name)) {
      const auto found = std::ranges::find(variables, name);
      if (found == variables.end()) return std::nullopt;
      used_.push_back(found - variables.begin());
      in_order.push_back(inputs[name] = graph.input(language::kOfAgent));
    }
    return language::Value{inputs[name]};
  };
  const language::Scope scope{find, [&] { return array_scope.namesBeside(variables); },
                              array_scope.functions()};
  const language::Node result = translate(text_, language::Algebra(graph, 0), scope).factor;
  language::Assembly assembly(graph, {&result, 1}, in_order);
  array_scope.refuseAsNumbers(assembly);
  code_ = std::move(assembly.code[0]);
  result_ = *assembly.registerOf(result);
  registers_.resize(assembly.register_count);
  for (const auto [index, value] : assembly.constants) registers_[index] = value;
}

std::vector<std::string> Formula::namesIn(const std::string& text) {
  std::set<std::string> names;
  for (const language::Token& token : language::parse(text)) {
    if (token.kind == language::Token::Kind::kName && !language::constantNamed(token.text))
      names.emplace(token.text);
  }
  return {names.begin(), names.end()};
}

bool Formula::chainsComparisons(const std::string& text) {
  try {
    return std::ranges::any_of(language::parse(text), [](const language::Token& token) {
      return token.kind == language::Token::Kind::kCompare && token.count > 0;
    });
  } catch (const InputError&) {
    return false;
  }
}

double Formula::evaluate(std::span<const double> values) {
  for (size_t i = 0; i < used_.size(); ++i) registers_[i] = values[used_[i]];
  math_ == Math::kLibrary
      ? runInDoubles<language::compute>(code_, registers_.data(), lookups_, values)
      : runInDoubles<computeWithSameBits>(code_, registers_.data(), lookups_, values);
  return registers_[result_];
}

}  // namespace flockd
