#include "engine/lab/search/curve_fit.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/csv.h"
#include "common/json.h"
#include "common/language/arrays.h"
#include "common/text.h"
#include "engine/lab/output/statistics.h"

namespace flockd {
namespace {

std::vector<std::string> inputsOf(const std::string& formula,
                                  const std::vector<std::string>& parameters) {
  std::vector<std::string> names = Formula::namesIn(formula);
  std::erase_if(names,
                [&](const std::string& name) { return std::ranges::count(parameters, name); });
  return names;
}

std::vector<std::string> concatenated(std::vector<std::string> first,
                                      const std::vector<std::string>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::vector<std::string> namesOf(const language::Arrays& arrays) {
  std::vector<std::string> names;
  for (const auto& table : arrays.tables) names.push_back(table->name);
  return names;
}

std::vector<std::string> columnsFor(const std::vector<std::string>& inputs,
                                    const std::vector<std::string>& aliases) {
  std::vector<std::string> columns = inputs;
  for (const std::string& alias : aliases) {
    const auto [name, column] = nameAndText(alias, "NAME=COLUMN");
    const auto input = std::ranges::find(inputs, name);
    if (input == inputs.end()) throw unknownName("input", name, inputs);
    columns[input - inputs.begin()] = column;
  }
  return columns;
}

std::vector<double> readColumns(const std::string& file, const std::vector<std::string>& names) {
  CsvReader reader(file, names);
  std::vector<size_t> columns;
  for (const std::string& name : names) columns.push_back(reader.column(name));
  std::vector<double> table;
  while (reader.next()) {
    for (const size_t column : columns) table.push_back(reader.number(column));
  }
  return table;
}

}  // namespace

CurveFit::CurveFit(const std::string& file, const std::string& formula,
                   const std::vector<std::string>& parameters, const std::string& measured_column,
                   const std::vector<std::string>& aliases, const language::Arrays& arrays)
    : inputs_(inputsOf(formula, concatenated(parameters, namesOf(arrays)))),
      model_(formula, concatenated(parameters, inputs_), Formula::Math::kLibrary, &arrays),
      table_(std::make_shared<std::vector<double>>(
          readColumns(file, concatenated(columnsFor(inputs_, aliases), {measured_column})))) {
  if (rows() < parameters.size()) {
    throw InputError("bad_file", fmt::format("{}: {} rows are too few to fit {} parameters", file,
                                             rows(), parameters.size()));
  }
}

std::vector<double> CurveFit::residuals(std::span<const double> parameters) const {
  const size_t inputs = inputs_.size();
  Formula model = model_;  // so that several threads may be here
  std::vector<double> values(parameters.begin(), parameters.end());
  values.resize(parameters.size() + inputs);
  std::vector<double> all(rows());
  for (size_t row = 0; row < all.size(); ++row) {
    const double* cells = &(*table_)[row * (inputs + 1)];
    std::copy_n(cells, inputs, values.data() + parameters.size());
    all[row] = model.evaluate(values) - cells[inputs];
  }
  return all;
}

double CurveFit::meanSquaredError(std::span<const double> parameters) const {
  const std::vector<double> all = residuals(parameters);
  return std::inner_product(all.begin(), all.end(), all.begin(), 0.0) /
         static_cast<double>(all.size());
}

Json CurveFit::quality(std::span<const double> parameters) const {
  std::vector<double> measured;
  for (size_t at = inputs_.size(); at < table_->size(); at += inputs_.size() + 1) {
    measured.push_back((*table_)[at]);
  }
  const auto count = static_cast<double>(rows());
  const double deviation = spreadOf(measured).deviation;
  const double error = meanSquaredError(parameters);
  return {{"rows", measured.size()},
          {"rmse", std::sqrt(error)},
          {"r_squared", 1 - error * count / (deviation * deviation * (count - 1))}};
}

}  // namespace flockd
