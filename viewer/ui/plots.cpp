#include "viewer/ui/plots.h"

#include <fmt/core.h>

#include <algorithm>

#include "viewer/model/numbers.h"
#include "viewer/ui/widgets.h"

namespace flockd::viewer {
namespace {

constexpr size_t kMostBars = 40;

struct Curve {
  std::string owner;
  const std::deque<float>* values;
  Color color;
};

std::string figureOf(double value) {
  return std::abs(value) < 1000 ? fmt::format("{:.3g}", value) : groupedDigits(std::llround(value));
}

std::string meaningOf(const WatchedRun& watched, const std::string& metric) {
  const auto& metrics = watched.catalogue.metrics;
  const auto found = std::ranges::find(metrics, metric, &DaemonDescription::Entry::name);
  return found == metrics.end() ? "" : found->meaning;
}

// A title and a figure, with room below them for a plot.
Viewport showPlotFrame(const WatchedRun& watched, const std::string& name,
                       const std::string& figure) {
  const float width = ImGui::GetContentRegionAvail().x;
  showText(labelOf(name), palette::kQuietText);
  showTooltip(meaningOf(watched, name));
  ImGui::SameLine(ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(figure.c_str()).x);
  showText(figure);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::Dummy({width, em(2.6F)});
  const Viewport box{{corner.x, corner.y}, {corner.x + width, std::round(corner.y + em(2.4F))}};
  ImGui::GetWindowDrawList()->AddRectFilled({box.min.x, box.max.y}, {box.max.x, box.max.y + 1},
                                            packed(palette::kLine));
  return box;
}

// From zero up to `top`, with the newest value at the right.
void drawCurve(const Curve& curve, float top, const Viewport& box) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const size_t size = curve.values->size();
  const float stride = box.size().x / static_cast<float>(std::max<size_t>(size, 50) - 1);
  float x = box.max.x - stride * static_cast<float>(size - 1);
  for (const float value : *curve.values) {
    list.PathLineTo({x, box.max.y - box.size().y * std::max(0.0F, value) / top});
    x += stride;
  }
  list.PathStroke(packed(curve.color), 0, em(1.0F / 15));
}

void showCurves(const WatchedRun& watched, const std::string& name, const MetricHistory& measured) {
  std::vector<Curve> curves;
  for (const SceneSpecies& species : watched.scene.species) {
    const auto found = measured.of_species.find(species.name);
    if (found == measured.of_species.end()) continue;
    curves.push_back({species.name, &found->second.values, species.color});
  }
  curves.push_back(
      {"all", &measured.of_world.values, curves.empty() ? palette::kBlue : palette::kText});
  float top = 1e-9F;
  std::string ranges;
  for (const Curve& curve : curves) {
    const auto [least, most] = std::ranges::minmax(*curve.values);
    top = std::max(top, most);
    ranges += fmt::format("{}: {}, from {} to {}\n", curve.owner, figureOf(curve.values->back()),
                          figureOf(least), figureOf(most));
  }
  const Viewport box = showPlotFrame(watched, name, figureOf(measured.of_world.values.back()));
  showTooltip(ranges);
  for (const Curve& curve : curves) drawCurve(curve, top, box);
}

void showHistogram(const WatchedRun& watched, const std::string& name, const Histogram& histogram) {
  const uint64_t largest = histogram.empty() ? 0 : histogram.rbegin()->first;
  const uint64_t values_a_bar = largest / kMostBars + 1;
  std::vector<float> bars(largest / values_a_bar + 1);
  for (const auto& [value, times] : histogram) bars[value / values_a_bar] += float(times);

  const Viewport box = showPlotFrame(watched, name, "0 to " + groupedDigits(largest));
  const Pixel unit{box.size().x / float(bars.size()),
                   box.size().y / std::max(1.0F, std::ranges::max(bars))};
  float left = box.min.x;
  for (const float times : bars) {
    ImGui::GetWindowDrawList()->AddRectFilled({left, box.max.y - std::ceil(times * unit.y)},
                                              {left + unit.x - 1, box.max.y},
                                              packed(palette::kBlue));
    left += unit.x;
  }
}

void showChoice(Session& session, const std::string& name) {
  bool plotted = session.plotted.contains(name);
  if (ImGui::Checkbox(labelOf(name).c_str(), &plotted) && session.plotted.erase(name) == 0) {
    session.plotted.insert(name);
  }
  showTooltip(meaningOf(session.watched, name));
}

}  // namespace

void showPlots(Session& session) {
  const WatchedRun& watched = session.watched;
  for (const auto& [name, measured] : watched.series) {
    if (session.plotted.contains(name)) showCurves(watched, name, measured);
  }
  for (const auto& [name, histogram] : watched.histograms) {
    if (session.plotted.contains(name)) showHistogram(watched, name, histogram);
  }
  ImGui::SetNextItemWidth(-1);
  if (!ImGui::BeginCombo("##metrics", "Choose metrics", ImGuiComboFlags_HeightLargest)) return;
  for (const auto& [name, measured] : watched.series) showChoice(session, name);
  for (const auto& [name, histogram] : watched.histograms) showChoice(session, name);
  ImGui::EndCombo();
}

}  // namespace flockd::viewer
