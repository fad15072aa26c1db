#pragma once

#include <memory>
#include <string>
#include <vector>

#include "viewer/session.h"

namespace flockd::viewer {

// Fields for the formulas of the chosen species. The daemon's errors show below the field at fault.
class FormulaEditor {
 public:
  void show(Session& session);

 private:
  void readFrom(const Scene& scene, const SceneSpecies& species);
  bool showRow(FormulaRow& row, float name_width);
  bool showError(const FormulaRow& row, float indent) const;
  void showRows(Session& session);
  void apply(Session& session, std::span<const FormulaRow> rows);

  std::vector<FormulaRow> rows_;  // the terms, the result, and the further force
  std::string species_;
  uint64_t scene_version_ = 0, scenario_number_ = 0;
  bool is_edited_ = false;  // then the daemon's formulas do not replace the user's

  // The reply to the last change; empty if it was taken. It may come after this editor has gone.
  std::shared_ptr<std::string> error_ = std::make_shared<std::string>();
};

}  // namespace flockd::viewer
