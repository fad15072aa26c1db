#pragma once

#include "viewer/session.h"
#include "viewer/ui/parameter_controls.h"

namespace flockd::viewer {

// The scenario, its parameters, the look and the plots.
class SidePanel {
 public:
  void show(Session& session, const Viewport& place);

 private:
  ParameterControls controls_;
};

}  // namespace flockd::viewer
