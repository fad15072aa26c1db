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
  const Series* series;
  Color color;
};

struct Axis {
  double low = 0, high = 0;

  float shareOf(double value) const { return static_cast<float>((value - low) / (high - low)); }
};

// The least of 1, 2, 5, 10 and so on, or of a few steps between, that is no less than `value`.
double roundedUp(double value) {
  if (!(value > 0)) return 0;
  const double step = roundLength(value / 2);
  return step * std::ceil(value / step - 1e-6);
}

// A title with its unit, and a figure.
void showPlotTitle(const WatchedRun& watched, const std::string& name, const std::string& figure) {
  const DaemonDescription::Entry metric = watched.catalogue.metricNamed(name);
  const std::string unit = watched.scene.view.unitText(metric.unit);
  const float figure_at = ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(figure.c_str()).x;
  showWrappedText(labelOf(name) + (unit.empty() ? "" : ", " + unit), palette::kQuietText,
                  figure_at - em(0.5F));
  showTooltip(metric.meaning);
  ImGui::SameLine(figure_at);
  showText(figure);
}

// Two axes with the values at their ends. It gives the room inside them.
Viewport showAxes(const Axis& across, const std::string& across_name, const Axis& up) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  ImGui::Dummy({width, em(4.4F)});
  const std::string top = figureText(up.high), bottom = figureText(up.low);
  const float margin =
      std::max({em(2), ImGui::CalcTextSize(top.c_str()).x, ImGui::CalcTextSize(bottom.c_str()).x});
  const Viewport box{{std::round(corner.x + margin + em(0.3F)), corner.y + 2},
                     {corner.x + width, std::round(corner.y + em(3.3F))}};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImU32 line = packed(palette::kSolidEdge);
  list.AddRectFilled({box.min.x - 1, box.min.y}, {box.min.x, box.max.y}, line);
  list.AddRectFilled({box.min.x - 1, box.max.y}, {box.max.x, box.max.y + 1}, line);
  list.AddRectFilled(toImGui(box.min), {box.max.x, box.min.y + 1}, packed(palette::kControl));
  const auto write = [&](const std::string& text, float x, float share_before, float y) {
    list.AddText({x - share_before * ImGui::CalcTextSize(text.c_str()).x, y},
                 packed(palette::kQuietText), text.c_str());
  };
  write(top, box.min.x - em(0.3F), 1, box.min.y - em(0.3F));
  write(bottom, box.min.x - em(0.3F), 1, box.max.y - em(0.8F));
  write(figureText(across.low), box.min.x, 0, box.max.y + 1);
  write(across_name, box.center().x, 0.5F, box.max.y + 1);
  write(figureText(across.high), box.max.x, 1, box.max.y + 1);
  return box;
}

// It has a gap where the metric had no value.
void drawCurve(const Curve& curve, const Axis& times, const Axis& values, const Viewport& box) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto stroke = [&] { list.PathStroke(packed(curve.color), 0, em(1.0F / 15)); };
  float last_x = -INFINITY;
  for (const auto& [time, value] : curve.series->samples()) {
    const float x = box.min.x + box.size().x * times.shareOf(time);
    if (std::isnan(value)) {
      stroke();
    } else if (x >= last_x + 1) {
      list.PathLineTo({last_x = x, box.max.y - box.size().y * values.shareOf(value)});
    }
  }
  stroke();
}

void showCurves(const WatchedRun& watched, const std::string& name, const MetricHistory& measured) {
  std::vector<Curve> curves;
  for (const SceneSpecies& species : watched.scene.species) {
    const auto found = measured.of_species.find(species.name);
    if (found == measured.of_species.end() || watched.scene.species.size() == 1) continue;
    curves.push_back({species.name, &found->second, species.color});
  }
  curves.push_back({"all", &measured.of_world, curves.empty() ? palette::kBlue : palette::kText});
  const Series::Sample latest = measured.of_world.latest();
  Axis times{latest.time, latest.time}, values;
  std::string figures;
  for (const Curve& curve : curves) {
    for (const auto& [time, value] : curve.series->samples()) {
      times.low = std::min(times.low, time);
      values = {std::fmin(values.low, value), std::fmax(values.high, value)};
    }
    figures += fmt::format("{}: {}\n", curve.owner, figureText(curve.series->latest().value));
  }
  if (times.low < times.high / 2) times.low = 0;
  const double span = roundedUp(std::max(times.high - times.low, 100 * watched.frame->dt));
  const double step = roundLength(span / 4), first = step * std::floor(times.low / step);
  times = {first, first + std::max(span, roundedUp(latest.time - first))};
  values = {0 - roundedUp(-values.low), values.high > 0 ? roundedUp(values.high) : 1};

  showPlotTitle(watched, name, figureText(latest.value));
  const std::string& unit = watched.scene.view.time_unit;
  const Viewport box = showAxes(times, unit.empty() ? "time" : "time, " + unit, values);
  showTooltip(figures);
  for (const Curve& curve : curves) drawCurve(curve, times, values, box);
}

void showHistogram(const WatchedRun& watched, const std::string& name, const Histogram& histogram) {
  const uint64_t largest = histogram.empty() ? 0 : histogram.rbegin()->first;
  const uint64_t values_a_bar = largest / kMostBars + 1;
  std::vector<double> bars(largest / values_a_bar + 1);
  for (const auto& [value, times] : histogram) bars[value / values_a_bar] += double(times);

  showPlotTitle(watched, name, "");
  const Axis heights{0, roundedUp(std::max(1.0, std::ranges::max(bars)))};
  const Viewport box = showAxes({0, double(bars.size() * values_a_bar)}, "agents", heights);
  const float width = box.size().x / float(bars.size());
  float left = box.min.x;
  for (const double times : bars) {
    ImGui::GetWindowDrawList()->AddRectFilled(
        {left, box.max.y - std::ceil(box.size().y * heights.shareOf(times))},
        {left + width - 1, box.max.y}, packed(palette::kBlue));
    left += width;
  }
}

void showChoice(Session& session, const std::string& name) {
  bool plotted = std::ranges::count(session.plotted, name) > 0;
  if (ImGui::Checkbox(labelOf(name).c_str(), &plotted) && std::erase(session.plotted, name) == 0)
    session.plotted.push_back(name);
  showTooltip(session.watched.catalogue.metricNamed(name).meaning);
}

}  // namespace

void showPlots(Session& session) {
  const WatchedRun& watched = session.watched;
  for (const std::string& name : session.plotted) {
    // A point, such as the centroid, has a series for each axis.
    for (const auto& [measured, history] : watched.series) {
      if (measured == name || measured.starts_with(name + ' '))
        showCurves(watched, measured, history);
    }
    if (watched.histograms.contains(name))
      showHistogram(watched, name, watched.histograms.at(name));
  }
  ImGui::SetNextItemWidth(-1);
  if (!ImGui::BeginCombo("##metrics", "Choose metrics", ImGuiComboFlags_HeightLargest)) return;
  for (const auto& [name, measured] : watched.series) showChoice(session, name);
  for (const auto& [name, histogram] : watched.histograms) showChoice(session, name);
  ImGui::EndCombo();
}

}  // namespace flockd::viewer
