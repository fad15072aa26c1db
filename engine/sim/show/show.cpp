#include "engine/sim/show/show.h"

#include <algorithm>

namespace flockd {

// On a ramp the rate is 3 u^2 - 2 u^3 of its peak, so that accelerations do not jump.
double Change::shareAt(double time) const {
  if (time >= start + duration) return 1;
  if (time <= start) return 0;
  const double done = time - start, from_end = std::min(done, duration - done), u = from_end / ramp;
  const double share =
      (u < 1 ? ramp * u * u * u * (1 - u / 2) : from_end - ramp / 2) / (duration - ramp);
  return 2 * done <= duration ? share : 1 - share;
}

Show::Moment Show::at(double time) const {
  const auto next = std::upper_bound(changes_.begin() + 1, changes_.end(), time,
                                     [](double now, const Change& one) { return now < one.start; });
  const size_t index = next - changes_.begin() - 1;
  return {changes_[index], stages_[index], stages_[index + 1], changes_[index].shareAt(time)};
}

}  // namespace flockd
