#pragma once

#include <cmath>
#include <span>
#include <vector>

namespace flockd::viewer {

// A metric over the whole of a run's simulated time, in a bounded number of samples.
class Series {
 public:
  static constexpr size_t kMostSamples = 400;

  struct Sample {
    double time;
    float value;  // NaN where the metric has none, as when no agent is left
  };

  // Later samples are dropped, unless the run is paused: a drag along the time line may come back.
  void add(double time, double value, bool is_paused);

  // Those up to the time of the last add().
  std::span<const Sample> samples() const;
  Sample latest() const { return latest_; }

 private:
  std::vector<Sample> samples_;
  Sample latest_{0, NAN};
};

}  // namespace flockd::viewer
