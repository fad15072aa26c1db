#include "common/formula.h"

#include <fmt/core.h>
#include <muParser.h>

#include <algorithm>
#include <array>
#include <numbers>

#include "common/error.h"
#include "common/exact_math.h"

namespace flockd {
namespace {

// muparser would take "clusters = 1" as an assignment, which is always true.
bool assigns(const std::string& text) {
  for (size_t at = text.find('='); at != std::string::npos; at = text.find('=', at + 1)) {
    const bool ends_comparison = at > 0 && text.find_first_of("<>!=", at - 1) == at - 1;
    if (!ends_comparison && text[at + 1] != '=') return true;
  }
  return false;
}

// muparser would take "0 < x < 1" as "(0 < x) < 1". So each chain becomes a call,
// __chain(0, SIGN, x, SIGN, 1), where SIGN is an index into kSigns.
constexpr const char* kChainFunction = "__chain";
constexpr std::array<std::string_view, 6> kSigns = {"<=", ">=", "==", "!=", "<", ">"};

double chainHolds(const double* terms, int count) {
  for (int sign = 1; sign + 1 < count; sign += 2) {
    const double a = terms[sign - 1], b = terms[sign + 1];
    const std::array holds = {a <= b, a >= b, a == b, a != b, (a < b), (a > b)};
    if (!holds.at(static_cast<size_t>(terms[sign]))) return 0;
  }
  return 1;
}

// The text within one pair of parentheses, as far as it has been read.
struct Group {
  std::string done;
  std::vector<std::string> operands{""};  // of the comparisons that are being read
  std::vector<size_t> signs;              // between them

  void endComparisons() {
    const bool chained = signs.size() > 1;
    if (chained) done += fmt::format("{}(", kChainFunction);
    for (size_t i = 0; i < signs.size(); ++i) {
      done += operands[i];
      done += chained ? fmt::format(",{},", signs[i]) : std::string(kSigns[signs[i]]);
    }
    done += operands.back() + (chained ? ")" : "");
    operands = {""};
    signs.clear();
  }
};

// Takes a text that muparser has accepted.
std::string withChainsAsCalls(std::string_view text) {
  constexpr std::string_view kLooserThanComparison = "&|?:,";
  std::vector<Group> open(1);
  for (size_t at = 0; at < text.size(); ++at) {
    const auto* sign = std::ranges::find_if(
        kSigns, [&](std::string_view other) { return text.substr(at).starts_with(other); });
    Group& group = open.back();
    if (sign != kSigns.end()) {
      group.signs.push_back(sign - kSigns.begin());
      group.operands.emplace_back();
      at += sign->size() - 1;
    } else if (text[at] == '(') {
      open.emplace_back();
    } else if (text[at] == ')' && open.size() > 1) {
      group.endComparisons();
      open[open.size() - 2].operands.back() += '(' + group.done + ')';
      open.pop_back();
    } else if (kLooserThanComparison.find(text[at]) != std::string_view::npos) {
      group.endComparisons();
      group.done += text[at];
    } else {
      group.operands.back() += text[at];
    }
  }
  open.back().endComparisons();
  return open.back().done;
}

}  // namespace

struct Formula::State {
  std::string text;
  std::vector<std::string> variables;
  Math math;
  std::vector<size_t> used;
  std::vector<double> values;  // of the variables in use; the parser holds their addresses
  mu::Parser parser;

  void defineLanguage() {
    parser.DefineNameChars("0123456789_.abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
    if (std::ranges::count(variables, "pi") == 0) parser.DefineConst("pi", std::numbers::pi);
    if (math == Math::kLibrary) return;
    parser.DefineFun("sin", exact::sin);
    parser.DefineFun("cos", exact::cos);
    parser.DefineFun("exp", exact::exp);
    parser.DefineFun("log", exact::log);
  }

  // Gives the text to the parser and goes on with `use`. Errors name the formula.
  void read(const std::function<void()>& use) {
    const std::string place = fmt::format("formula '{}'", excerpt(text));
    try {
      if (assigns(text)) throw InputError("bad_formula", "to compare, write == and not =");
      defineLanguage();
      parser.SetExpr(text);
      use();
    } catch (const mu::ParserError& error) {
      throw InputError("bad_formula", excerpt(error.GetMsg())).within(place);
    } catch (const InputError& error) {
      throw error.within(place);
    }
  }

  void compile() {
    const mu::varmap_type mentioned = parser.GetUsedVar();
    values.reserve(mentioned.size());
    for (const auto& [name, address] : mentioned) {
      const auto found = std::ranges::find(variables, name);
      if (found == variables.end()) throw unknownName("variable", name, variables);
      used.push_back(found - variables.begin());
      parser.DefineVar(name, &values.emplace_back());
    }
    parser.Eval();
    if (parser.GetNumResults() != 1) {
      throw InputError("bad_formula", "a comma stands outside a function; decimals take a point");
    }
    // Only now, so that the messages above speak of the user's own text.
    if (const std::string calls = withChainsAsCalls(text); calls != text) {
      parser.DefineFun(kChainFunction, chainHolds);
      parser.SetExpr(calls);
      parser.Eval();
    }
  }
};

Formula::Formula(std::string text, std::vector<std::string> variables, Math math)
    : state_(new State{std::move(text), std::move(variables), math}) {
  state_->read([&] { state_->compile(); });
}

std::vector<std::string> Formula::namesIn(const std::string& text) {
  State state{text, {}, Math::kLibrary};
  std::vector<std::string> names;
  state.read([&] {
    for (const auto& mentioned : state.parser.GetUsedVar()) names.push_back(mentioned.first);
  });
  return names;
}

bool Formula::chainsComparisons(const std::string& text) {
  try {
    namesIn(text);
  } catch (const InputError&) {
    return false;
  }
  return withChainsAsCalls(text) != text;
}

Formula::Formula(const Formula& other)
    : Formula(other.state_->text, other.state_->variables, other.state_->math) {}

Formula::Formula(Formula&& other) noexcept = default;

Formula& Formula::operator=(Formula other) noexcept {
  std::swap(state_, other.state_);
  return *this;
}

Formula::~Formula() = default;

double Formula::evaluate(std::span<const double> values) {
  for (size_t i = 0; i < state_->used.size(); ++i) state_->values[i] = values[state_->used[i]];
  return state_->parser.Eval();
}

const std::string& Formula::text() const { return state_->text; }

const std::vector<size_t>& Formula::used() const { return state_->used; }

}  // namespace flockd
