#include "engine/lab/sweep/derived_columns.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/error.h"
#include "common/json.h"
#include "common/text.h"
#include "engine/lab/experiment/trial.h"

namespace flockd {

DerivedColumns::DerivedColumns(const std::vector<std::string>& texts,
                               std::vector<std::string> inputs)
    : inputs_(std::move(inputs)) {
  for (const std::string& text : texts) {
    const auto [name, formula] = nameAndText(text, "NAME=FORMULA");
    const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    if (!std::ranges::all_of(name, is_letter))
      throw InputError(
          "usage", fmt::format("the name '{}' may hold only letters, digits and _", excerpt(name)));
    if (std::ranges::count(inputs_, name) + std::ranges::count(names_, name) > 0 ||
        name == "seed" || name == "state_hash")
      throw InputError("usage", fmt::format("the name '{}' is taken", excerpt(name)));
    formulas_.emplace_back(formula, inputs_, Formula::Math::kSameBits);
    names_.push_back(name);
  }
}

void DerivedColumns::addTo(Json& values) const {
  if (formulas_.empty()) return;
  const std::vector<double> numbers = numbersOf(values, inputs_);
  for (size_t k = 0; k < names_.size(); ++k) {
    const double value = Formula(formulas_[k]).evaluate(numbers);
    if (std::isfinite(value)) values[names_[k]] = value;
  }
}

}  // namespace flockd
