#include "viewer/model/scene_view.h"

#include <fmt/core.h>

#include <cmath>

#include "viewer/model/numbers.h"

namespace flockd::viewer {
namespace {

std::string withUnit(const std::string& number, const std::string& unit) {
  return unit.empty() ? number : number + " " + unit;
}

}  // namespace

std::string SceneView::unitText(std::string unit) const {
  const auto rename = [&](std::string_view word, const std::string& name) {
    if (const size_t at = unit.find(word); at != std::string::npos)
      unit.replace(at, word.size(), name);
  };
  rename("^2", "²");
  if (!time_unit.empty()) rename("time", time_unit);
  if (length_unit.empty()) return unit;
  rename("length", length_unit);
  rename("area", length_unit + "²");
  return unit;
}

std::string SceneView::lengthText(double length) const {
  return withUnit(fmt::format("{:.4g}", length), length_unit);
}

std::string SceneView::timeText(double time) const {
  const bool needs_tenths = time < 1000 && (!time_unit.empty() || time != std::floor(time));
  return withUnit(needs_tenths ? fmt::format("{:.1f}", time) : figureText(time), time_unit);
}

}  // namespace flockd::viewer
