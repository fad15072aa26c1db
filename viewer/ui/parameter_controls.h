#pragma once

#include <map>
#include <string>

#include "viewer/session.h"

namespace flockd::viewer {

// A slider, switch or list for each parameter that the daemon describes.
class ParameterControls {
 public:
  // Those of the chosen species, or of the world: the main ones, or the rest.
  void showOfSpecies(Session& session, bool main);
  void showOfWorld(Session& session);
  void showVariables(Session& session);
  void showNamed(Session& session);  // by the scenario's view

 private:
  void show(Session& session, const Parameter& parameter, const std::string& shown_key,
            const std::string& key);

  void showVariable(Session& session, const std::string& key);

  const Parameter& fitted(const Parameter& parameter, const std::string& key, const Setting& value);

  std::map<std::string, Parameter> fitted_;     // by key, for this scenario
  std::pair<uint64_t, std::string> fitted_to_;  // a scenario's number, and its law

  // What the user has just chosen is shown until the daemon has had time to say the same.
  std::string edited_key_;
  Setting edited_value_;
  double edited_at_ = 0;
};

}  // namespace flockd::viewer
