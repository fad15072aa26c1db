#include "common/formula.h"

#include <fmt/core.h>
#include <muParser.h>

#include <algorithm>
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
