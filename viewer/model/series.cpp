#include "viewer/model/series.h"

#include <algorithm>

namespace flockd::viewer {

void Series::add(double time, double value, bool is_paused) {
  latest_ = {time, static_cast<float>(value)};
  if (is_paused && !samples_.empty() && time < samples_.back().time) return;
  std::erase_if(samples_, [&](const Sample& sample) { return sample.time >= time; });
  samples_.push_back(latest_);
  if (samples_.size() <= kMostSamples) return;
  // The one whose neighbours are closest goes, so that they stay evenly spread.
  const auto gap_around = [&](size_t i) { return samples_[i + 1].time - samples_[i - 1].time; };
  size_t spare = 1;
  for (size_t i = 2; i + 1 < samples_.size(); ++i)
    spare = gap_around(i) < gap_around(spare) ? i : spare;
  samples_.erase(samples_.begin() + static_cast<ptrdiff_t>(spare));
}

std::span<const Series::Sample> Series::samples() const {
  const auto end = std::ranges::upper_bound(samples_, latest_.time, {}, &Sample::time);
  return {samples_.data(), static_cast<size_t>(end - samples_.begin())};
}

}  // namespace flockd::viewer
