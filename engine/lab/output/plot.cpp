#include "engine/lab/output/plot.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "common/files.h"
#include "engine/lab/output/gnuplot.h"

namespace flockd {
namespace {

constexpr size_t kMostAxisNames = 12, kMostLegendEntries = 12, kMostMarkedPoints = 40;

constexpr std::string_view kPlotStyle = R"(
set encoding utf8
set border 3 linecolor '#606060'
set tics nomirror out scale 0.5
set key below reverse Left samplen 2 height 1
set style fill solid 1 noborder
set palette defined (0 '#440154', 1 '#3b528b', 2 '#21918c', 3 '#5ec962', 4 '#fde725')
)";

// Colours that the colour-blind can tell apart (Okabe and Ito).
constexpr std::array kCurveColors = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                     "#e69f00", "#56b4e9", "#000000", "#999999"};

std::string axisNames(char axis, const std::vector<std::string>& names) {
  if (names.empty())
    return fmt::format("set {0}tics autofreq\nset autoscale {0}\nset autoscale xfix\n", axis);
  std::vector<std::string> tics;
  for (size_t i = 0; i < names.size(); i += (names.size() - 1) / kMostAxisNames + 1) {
    tics.push_back(fmt::format("{} {}", plotText(names[i]), i));
  }
  return fmt::format("set {0}tics ({1})\nset {0}range [-0.5:{2}.5]\n", axis, fmt::join(tics, ","),
                     names.size() - 1);
}

bool drawable(double value, bool logarithmic) {
  return std::isfinite(value) && (!logarithmic || value > 0);
}

// gnuplot refuses a panel with nothing in it, and warns of one with a single value.
std::string valueRange(const char* axis, std::vector<double> values, bool logarithmic) {
  std::erase_if(values, [&](double v) { return !drawable(v, logarithmic); });
  if (values.empty()) return fmt::format("set {}range [0.1:1]\n", axis);
  const auto [low, high] = std::ranges::minmax(values);
  if (high - low > 1e-6 * std::abs(high)) return "";
  const double margin = high == 0 ? 1 : std::abs(high) / 10;
  return fmt::format("set {}range [{}:{}]\n", axis, low - margin, high + margin);
}

std::string heatMapScript(const Panel& panel) {
  std::string script = "set autoscale cb\n" + valueRange("cb", panel.cells, false) +
                       "plot '-' using 1:2:(0.5):(0.5):3 with boxxyerror "
                       "linecolor palette notitle\n";
  const size_t width = panel.x_names.size();
  for (size_t i = 0; i < panel.cells.size(); ++i) {
    if (std::isnan(panel.cells[i])) continue;
    script += fmt::format("{} {} {}\n", i % width, i / width, panel.cells[i]);
  }
  return script + "e\n";
}

std::string curvesScript(const Panel& panel) {
  std::vector<std::string> clauses;
  std::vector<double> places, values;
  std::string data;
  for (size_t c = 0; c < panel.curves.size(); ++c) {
    const Curve& curve = panel.curves[c];
    const char* color = kCurveColors[c % kCurveColors.size()];
    if (!curve.low.empty()) {
      clauses.push_back(fmt::format(
          "'-' with filledcurves fillstyle transparent solid 0.18 linecolor '{}' notitle", color));
      for (size_t i = 0; i < curve.x.size(); ++i) {
        data += fmt::format("{} {} {}\n", curve.x[i], curve.low[i], curve.high[i]);
      }
      data += "e\n";
    }
    const bool named = !curve.name.empty() && panel.curves.size() <= kMostLegendEntries;
    clauses.push_back(
        fmt::format("'-' using 1:($2) with {} linewidth 1.6 linecolor '{}' {}",
                    curve.x.size() <= kMostMarkedPoints ? "linespoints pt 7 ps 0.6" : "lines",
                    color, named ? "title " + plotText(curve.name) : "notitle"));
    for (size_t i = 0; i < curve.x.size(); ++i) {
      data += fmt::format("{} {}\n", curve.x[i], curve.y[i]);
      if (drawable(curve.y[i], panel.log_y)) places.push_back(curve.x[i]);
    }
    data += "e\n";
    for (const auto* part : {&curve.y, &curve.low, &curve.high}) {
      values.insert(values.end(), part->begin(), part->end());
    }
  }
  if (clauses.empty()) clauses.emplace_back("NaN notitle");
  return fmt::format("{}{}plot {}\n{}", panel.x_names.empty() ? valueRange("x", places, false) : "",
                     valueRange("y", values, panel.log_y), fmt::join(clauses, ","), data);
}

std::string panelScript(const Panel& panel) {
  return fmt::format("set title {}\nset xlabel {}\nset ylabel {}\n{}set logscale y\n{}{}{}",
                     plotText(panel.title), plotText(panel.x_label), plotText(panel.y_label),
                     panel.log_y ? "" : "un", axisNames('x', panel.x_names),
                     axisNames('y', panel.y_names),
                     panel.cells.empty() ? curvesScript(panel) : heatMapScript(panel));
}

}  // namespace

void checkPlot(const std::string& path) {
  runGnuplot(fmt::format("set terminal {}\n", terminalFor(path)));
}

void writePlot(const std::string& path, const std::string& title,
               const std::vector<Panel>& panels) {
  const size_t columns = panels.size() == 1 ? 1 : panels.size() % 3 == 0 ? 3 : 2;
  const size_t rows = (panels.size() + columns - 1) / columns;
  const size_t width = columns == 1 ? 720 : 400 * columns + 80;
  const size_t height = columns == 1 ? 460 : 310 * rows + 40;
  std::string script = fmt::format(
      "set terminal {} size {},{} noenhanced background '#ffffff'{}"
      "set multiplot layout {},{} title {}\n",
      terminalFor(path), width, height, kPlotStyle, rows, columns, plotText(title));
  for (const Panel& panel : panels) script += panelScript(panel);
  writeFile(path, runGnuplot(script + "unset multiplot\n"));
}

}  // namespace flockd
