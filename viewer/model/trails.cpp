#include "viewer/model/trails.h"

#include <algorithm>

namespace flockd::viewer {

void Trails::record(const ViewFrame& frame, double spacing) {
  const auto tick = static_cast<double>(frame.tick);
  const double passed = tick - recorded_at_.front();
  if (passed < 0 || passed > kLongest * spacing) clear();
  if (!tracks_.empty() && passed < spacing) return;
  std::shift_right(recorded_at_.begin(), recorded_at_.end(), 1);
  recorded_at_.front() = tick;
  spacing_ = spacing;

  for (const ViewGroup& group : frame.groups) {
    for (size_t row = 0; row < group.id.size(); ++row) {
      Track& track = tracks_[group.id[row]];
      std::shift_right(track.points.begin(), track.points.end(), 1);
      track.points.front() = frame.position(group, row);
      track.size = std::min(track.size + 1, kLongest);
      track.seen_at = tick;
    }
  }
  std::erase_if(tracks_, [tick](const auto& entry) { return entry.second.seen_at != tick; });
}

std::span<const Vec3> Trails::of(uint32_t id) const {
  const auto found = tracks_.find(id);
  if (found == tracks_.end()) return {};
  return {found->second.points.data(), found->second.size};
}

}  // namespace flockd::viewer
