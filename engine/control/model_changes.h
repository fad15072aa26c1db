#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/json_fwd.h"

// What each version of the model computes differently from the one before. No old formula is kept:
// this only tells whether a stored run is touched.
namespace flockd {

// What a run uses, of all that has ever changed.
class ModelUsage {
 public:
  // In the order of the run. Neither needs to be valid today.
  void noteScenario(const Json& scenario);
  void noteCommand(const Json& command);

  // A phrase for each thing in use that has changed since that model.
  std::vector<std::string> changesSince(uint32_t model) const;

 private:
  void noteMembers(const Json& value);

  bool chains_comparisons_ = false, has_negative_zero_ = false;
  bool edits_itself_ = false, restarts_itself_ = false;
  bool has_compound_edit_ = false, restarts_after_compound_edit_ = false;
};

// Of a run that takes no commands from outside. Empty if it gives the same bits today.
std::vector<std::string> changesSince(uint32_t model, const Json& scenario);

}  // namespace flockd
