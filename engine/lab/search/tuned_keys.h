#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/json_fwd.h"
#include "engine/optimize/objective.h"

namespace flockd {

// The keys of a scenario that a search may change, as its variables.
class TunedKeys {
 public:
  // Each range is KEY=LOW:HIGH. Throws InputError unless the key is a number that may take them.
  TunedKeys(const Json& scenario, const std::vector<std::string>& ranges);

  const std::vector<optimize::Variable>& variables() const { return variables_; }

  // The scenario's own values, and the middle of the range where it has none.
  const std::vector<double>& start() const { return start_; }

  // Each key's value at a point, rounded where the key is a whole number.
  Json valuesAt(std::span<const double> point) const;

 private:
  std::vector<optimize::Variable> variables_;
  std::vector<double> start_;
  std::vector<bool> whole_;
};

}  // namespace flockd
