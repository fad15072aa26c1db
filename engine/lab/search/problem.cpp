#include "engine/lab/search/problem.h"

#include <fmt/core.h>

#include <set>
#include <sstream>

#include "common/error.h"
#include "common/formula.h"
#include "common/json.h"
#include "common/language/syntax.h"
#include "common/text.h"
#include "engine/lab/cli/interruption.h"
#include "engine/lab/search/constraints.h"
#include "engine/lab/search/cost_program.h"
#include "engine/lab/search/search_setup.h"
#include "engine/lab/search/table_file.h"
#include "engine/optimize/functions.h"

namespace flockd {
namespace {

using VariableKind = optimize::Variable::Kind;

void checkKind(const ProblemSetup& setup) {
  const auto require = [](bool holds, const char* message) {
    if (!holds) throw InputError("usage", message);
  };
  const bool built_in = !setup.function.empty();
  require(built_in + !setup.formula.empty() + !setup.program.empty() == 1,
          "say what to minimise with one of --function, --expr and --program");
  require(setup.data.empty() || !setup.formula.empty(), "--fit needs the curve, as --expr");
  require(!setup.data.empty() || (setup.aliases.empty() && setup.measured_column == "y"),
          "--column and --input go with --fit");
  require(built_in == (setup.variables.empty() && setup.integers.empty() && setup.orders.empty()),
          "--expr and --program need --var NAME=LOW:HIGH, --integer or --order; --function takes "
          "--dim and --bounds");
  require(built_in || !(setup.dimensions || setup.shift || setup.rotate || !setup.bounds.empty()),
          "--dim, --bounds, --shift and --rotate go with --function");
}

std::vector<optimize::Variable> variablesOf(const ProblemSetup& setup) {
  std::vector<optimize::Variable> variables;
  for (const std::string& text : setup.variables) variables.push_back(parseVariable(text));
  for (const std::string& text : setup.integers)
    variables.emplace_back(parseVariable(text)).kind = VariableKind::kInteger;
  for (const std::string& text : setup.orders) {
    const auto [name, size] = nameAndText(text, "NAME=PLACES");
    variables.push_back({name, 1, parseNumber(size).value_or(0), VariableKind::kOrder});
  }
  if (setup.function.empty()) return variables;

  const uint64_t count = setup.dimensions.value_or(2);
  const uint64_t least = setup.function == "rosenbrock" ? 2 : 1;
  if (count < least || count > optimize::kMaxVariables) {
    throw InputError("usage",
                     fmt::format("--dim must be from {} to {}", least, optimize::kMaxVariables));
  }
  variables = optimize::testFunction(setup.function).variables(count);
  if (setup.bounds.empty()) return variables;
  for (auto& variable : variables) variable = parseVariable(variable.name + '=' + setup.bounds);
  return variables;
}

language::Arrays arraysOf(const ProblemSetup& setup,
                          const std::vector<optimize::Variable>& variables) {
  language::Arrays arrays;
  size_t first = 0;
  for (const optimize::Variable& variable : variables) {
    if (variable.kind == VariableKind::kOrder)
      arrays.orders.push_back({variable.name, first, variable.coordinates()});
    first += variable.coordinates();
  }
  for (const std::string& text : setup.tables) {
    const auto [name, file] = nameAndText(text, "NAME=FILE.csv");
    if (std::ranges::count(variables, name, &optimize::Variable::name) > 0)
      throw InputError("usage", fmt::format("'{}' is given twice", excerpt(name)));
    arrays.tables.push_back(std::make_shared<language::Table>(readTable(name, file)));
  }
  return arrays;
}

// The names that a table has for the items of an order, if there is just one such list.
const std::vector<std::string>* itemNames(const language::Arrays& arrays, size_t count) {
  const std::vector<std::string>* found = nullptr;
  for (const auto& table : arrays.tables) {
    const auto& names = table->column_names.empty() && table->rows == table->columns
                            ? table->row_names
                            : table->column_names;
    if (names.size() != count) continue;
    if (found != nullptr && *found != names) return nullptr;
    found = &names;
  }
  return found;
}

// Such a variable would come out with an arbitrary value that looks like a result.
void requireAllUsed(const ProblemSetup& setup, const std::vector<std::string>& names) {
  std::set<std::string, std::less<>> used;
  const auto note = [&](const std::string& text) {
    for (const language::Token& token : language::parse(text)) {
      const bool is_order = std::ranges::count(names, token.text) > 1;
      if (token.kind == language::Token::Kind::kName || is_order) used.emplace(token.text);
    }
  };
  note(setup.formula);
  std::ranges::for_each(setup.constraints, note);
  for (const std::string& name : names) {
    if (used.contains(name)) continue;
    throw InputError("unknown_variable", fmt::format("no formula uses '{}'", excerpt(name)));
  }
}

}  // namespace

// An order has a move for each pair of its places. The cap keeps a long one to about a minute.
uint64_t Problem::usualEvaluations() const {
  uint64_t sum = 0;
  for (const optimize::Variable& variable : variables) {
    const uint64_t places = variable.coordinates();
    sum += std::min(std::max(10'000 * places, 400 * places * places), 20'000'000'000 / places);
  }
  // A curve with many parameters has many local minima, and on a short table more tries cost
  // little.
  const uint64_t for_minima = 5000 * variables.size() * variables.size();
  return fit ? std::max(sum, std::min(for_minima, 100'000'000 / fit->rows())) : sum;
}

Json Problem::describe(std::span<const double> point) const {
  Json report = {{"position", Json::array()}, {"variables", Json::object()}};
  if (fit) report["fit"] = fit->quality(point);
  for (const optimize::Variable& variable : variables) {
    Json values = Json::array();
    for (const double x : point.first(variable.coordinates()))
      values.push_back(variable.kind == VariableKind::kReal ? Json(x)
                                                            : Json(static_cast<int64_t>(x)));
    point = point.subspan(values.size());
    report["position"].insert(report["position"].end(), values.begin(), values.end());
    report["variables"][variable.name] = variable.kind == VariableKind::kOrder ? values : values[0];
    const auto* names =
        variable.kind == VariableKind::kOrder ? itemNames(arrays, values.size()) : nullptr;
    if (names == nullptr) continue;
    for (const Json& item : values)
      report["names"][variable.name].push_back((*names)[item.get<size_t>() - 1]);
  }
  return report;
}

std::vector<Option> ProblemSetup::options() {
  return {
      {"--function", "NAME",
       "sphere, rastrigin, ackley, rosenbrock, griewank, ellipsoid, ridge, salomon, max or step",
       &function},
      {"--dim", "D", "The function's number of variables, x1 to xD; 2 by default", &dimensions},
      {"--bounds", "LOW:HIGH", "The range of each variable, instead of the function's usual range",
       &bounds},
      {"--shift", "", "Move the function's optimum away from the centre", &shift},
      {"--rotate", "", "Rotate the function about its optimum", &rotate},
      {"--expr", "FORMULA", "The formula to minimise", &formula},
      {"--var", "NAME=LOW:HIGH", "A real variable and its bounds; may be repeated", &variables},
      {"--integer", "NAME=LOW:HIGH", "An integer variable and its bounds; may be repeated",
       &integers},
      {"--order", "NAME=PLACES", "A permutation of the numbers from 1 to PLACES; may be repeated",
       &orders},
      {"--table", "NAME=FILE.csv", "A table of numbers that formulas can read; may be repeated",
       &tables},
      {"--subject-to", "'A <= B'", "A constraint, also with == or !=; may be repeated",
       &constraints},
      {"--fit", "DATA.csv", "Fit the formula, which may name columns, by least squares", &data},
      {"--column", "NAME", "The column that the formula should predict", &measured_column},
      {"--input", "NAME=COLUMN", "A name for a column in the formula; may be repeated", &aliases},
      {"--program", "COMMAND",
       "A program that reads one point per line, and prints one cost per line", &program},
      {"--timeout", "SECONDS", "The program's time limit for one point", &timeout}};
}

Problem ProblemSetup::build() const {
  checkKind(*this);
  Problem problem{function + formula + program, variablesOf(*this)};
  optimize::checkProblem(problem.variables, {});
  problem.arrays = arraysOf(*this, problem.variables);
  std::vector<std::string> names;  // of each coordinate
  for (const auto& variable : problem.variables)
    names.insert(names.end(), variable.coordinates(), variable.name);

  if (!function.empty()) {
    problem.cost =
        optimize::transformed(optimize::testFunction(function), problem.variables, {shift, rotate});
  } else if (!program.empty()) {
    problem.cost = programCost(program, timeout, interruption());
  } else if (!data.empty()) {
    problem.fit.emplace(data, formula, names, measured_column, aliases, problem.arrays);
    problem.cost = [fit = *problem.fit](auto point) { return fit.meanSquaredError(point); };
  } else {
    problem.cost = [own = Formula(formula, names, Formula::Math::kLibrary, &problem.arrays)](
                       auto point) mutable { return own.evaluate(point); };
  }
  problem.constraints =
      parseConstraints(constraints, names, Formula::Math::kLibrary, &problem.arrays);
  if (!formula.empty()) requireAllUsed(*this, names);
  return problem;
}

std::vector<std::filesystem::path> ProblemSetup::inputs() const {
  std::vector<std::filesystem::path> files = {data};
  for (const std::string& text : tables) files.emplace_back(text.substr(text.find('=') + 1));
  std::istringstream words(program);
  for (std::string word; words >> word;) {
    if (std::error_code absent; std::filesystem::exists(word, absent)) files.emplace_back(word);
  }
  return files;
}

Json ProblemSetup::describe() const {
  Json all = {{"subject_to", constraints}};
  if (!function.empty()) all.update({{"function", function}, {"shift", shift}, {"rotate", rotate}});
  if (!formula.empty()) all["expr"] = formula;
  if (!data.empty()) all.update({{"fit", data}, {"column", measured_column}, {"input", aliases}});
  if (!tables.empty()) all["table"] = tables;
  if (!program.empty()) all["program"] = program;
  return all;
}

}  // namespace flockd
