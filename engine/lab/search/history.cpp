#include "engine/lab/search/history.h"

#include <fmt/core.h>

#include "common/csv.h"
#include "common/files.h"
#include "engine/lab/output/plot.h"
#include "engine/lab/output/statistics.h"

namespace flockd {
namespace {

void writeImprovements(const SearchSetup& setup, std::span<const optimize::Result> runs) {
  AtomicFile file(setup.history);
  file.write("seed,evaluations,best\n");
  for (size_t run = 0; run < runs.size(); ++run) {
    for (const auto& [evaluations, value] : runs[run].history) {
      file.write(fmt::format("{},{},{}\n", setup.seed + run, evaluations, csvNumber(value)));
    }
  }
  file.commit();
}

Curve medianCurve(std::span<const optimize::Result> runs) {
  const uint64_t last =
      std::ranges::max_element(runs, {}, &optimize::Result::evaluations)->evaluations;
  const uint64_t stride = last / kMostPlotPoints + 1;
  Curve curve{runs.size() > 1 ? fmt::format("median and range of {} runs", runs.size()) : ""};
  for (uint64_t count = (last - 1) % stride + 1; count <= last; count += stride) {
    std::vector<double> values;
    for (const optimize::Result& run : runs) values.push_back(run.valueAfter(count).value_or(NAN));
    const Spread spread = spreadOf(values);
    curve.x.push_back(static_cast<double>(count));
    curve.y.push_back(spread.median);
    curve.low.push_back(spread.min);
    curve.high.push_back(spread.max);
  }
  return curve;
}

// Costs that approach zero need a logarithmic axis. Zero is drawn as the least positive cost.
Panel convergencePanel(Curve curve) {
  double least_positive = INFINITY, greatest = 0;
  bool negative = false;
  for (const auto* part : {&curve.low, &curve.y, &curve.high}) {
    for (const double value : *part) {
      if (value > 0) least_positive = std::min(least_positive, value);
      greatest = std::max(greatest, value);
      negative = negative || value < 0;
    }
  }
  const bool logarithmic = !negative && greatest > 100 * least_positive;
  for (auto* part : {&curve.low, &curve.y, &curve.high}) {
    if (logarithmic) std::ranges::replace(*part, 0.0, least_positive);
  }
  return {"", "evaluations", "best cost", {std::move(curve)}, logarithmic};
}

}  // namespace

std::vector<LabOutput> historyOutputs(const SearchSetup& setup) {
  return {{setup.history, LabOutput::Kind::kTable}, {setup.plot, LabOutput::Kind::kPlot}};
}

void writeHistory(const SearchSetup& setup, const std::string& title,
                  std::span<const optimize::Result> runs) {
  if (!setup.history.empty()) writeImprovements(setup, runs);
  if (!setup.plot.empty()) writePlot(setup.plot, title, {convergencePanel(medianCurve(runs))});
}

}  // namespace flockd
