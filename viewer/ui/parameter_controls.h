#pragma once

#include <string>

#include "viewer/session.h"

namespace flockd {

// A slider, switch or list for each parameter that the daemon describes.
class ParameterControls {
 public:
  // Those of the chosen species, or of the world: the main ones, or the rest.
  void showOfSpecies(Session& session, bool main);
  void showOfWorld(Session& session);

 private:
  void show(Session& session, const Parameter& parameter, const std::string& shown_key,
            const std::string& key);

  // What the user has just chosen is shown until the daemon has had time to say the same.
  std::string edited_key_;
  Setting edited_value_;
  double edited_at_ = 0;
};

}  // namespace flockd
