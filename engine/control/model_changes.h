#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/json_fwd.h"

// What each version of the model computes differently from the one before. No old formula is kept:
// this only tells whether a stored run is affected.
namespace flockd {

// Records which of the features that have ever changed a run uses.
class ModelUsage {
 public:
  // Call these in the order of the run. The JSON need not be valid under the current model.
  void noteScenario(const Json& scenario);
  void noteCommand(const Json& command);

  // A phrase for each thing in use that has changed since that model.
  std::vector<std::string> changesSince(uint32_t model) const;

 private:
  void noteMembers(const Json& value);

  bool chains_comparisons_ = false, takes_logarithm_ = false, has_negative_zero_ = false;
  bool has_people_ = false, has_routes_ = false;
  bool has_safety_ = false, limits_acceleration_ = false, has_formation_ = false;
  bool edits_itself_ = false, restarts_itself_ = false;
  bool has_compound_edit_ = false, restarts_after_compound_edit_ = false;
};

// The same for a run that takes no commands from outside. Empty if its results are unchanged.
std::vector<std::string> changesSince(uint32_t model, const Json& scenario);

}  // namespace flockd
