#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "common/formula.h"
#include "common/json_fwd.h"

namespace flockd {

// A formula of parameters and of a table's columns, which should predict another column.
// Its copies share the table.
class CurveFit {
 public:
  // A name in the formula that is no parameter is the column of that name, or the one that an
  // alias NAME=COLUMN gives it. Throws InputError.
  CurveFit(const std::string& file, const std::string& formula,
           const std::vector<std::string>& parameters, const std::string& measured_column,
           const std::vector<std::string>& aliases, const language::Arrays& arrays);

  size_t rows() const { return table_->size() / (inputs_.size() + 1); }

  std::vector<double> residuals(std::span<const double> parameters) const;
  double meanSquaredError(std::span<const double> parameters) const;

  // rows, rmse, r_squared.
  Json quality(std::span<const double> parameters) const;

 private:
  std::vector<std::string> inputs_;
  Formula model_;
  std::shared_ptr<const std::vector<double>> table_;  // in each row the inputs, then the measured
};

}  // namespace flockd
