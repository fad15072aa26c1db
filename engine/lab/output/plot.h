#pragma once

#include <string>
#include <vector>

namespace flockd {

// More points on a curve would not show.
constexpr size_t kMostPlotPoints = 2000;

// NaN leaves a gap.
struct Curve {
  std::string name;
  std::vector<double> x, y;
  std::vector<double> low = {}, high = {};  // a band round the curve, if given
};

// Shows curves, or if it has cells, a heat map.
struct Panel {
  std::string title, x_label, y_label;
  std::vector<Curve> curves = {};
  bool log_y = false;
  std::vector<std::string> x_names = {}, y_names = {};  // shown in place of 0, 1, 2...
  std::vector<double> cells = {};                       // a row of x_names for each of y_names
};

// Throws unless the name ends in .png or .svg, and gnuplot is installed.
void checkPlot(const std::string& path);

void writePlot(const std::string& path, const std::string& title, const std::vector<Panel>& panels);

}  // namespace flockd
