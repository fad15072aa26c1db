#pragma once

#include <string>
#include <vector>

#include "common/formula.h"
#include "common/json_fwd.h"

namespace flockd {

// Further columns of a sweep, each a formula of a run's metrics and variables.
class DerivedColumns {
 public:
  // From texts NAME=FORMULA. Throws InputError.
  DerivedColumns(const std::vector<std::string>& texts, std::vector<std::string> inputs);

  const std::vector<std::string>& names() const { return names_; }

  // Adds them to an object that has the inputs. One that is not finite is left out.
  void addTo(Json& values) const;

 private:
  std::vector<std::string> inputs_, names_;
  std::vector<Formula> formulas_;
};

}  // namespace flockd
