#include "engine/sim/measure/tracks.h"

#include "common/geometry.h"

namespace flockd {

Box Tracks::bounds() const {
  Box box{points.front().position, points.front().position};
  for (const TrackPoint& point : points) box = unionOf(box, {point.position, point.position});
  return box;
}

void Tracks::fillInVelocities(const Space& space) {
  struct Move {
    const TrackPoint* end = nullptr;
    Vec3 way;
  };
  std::vector<Move> last(count);
  const double duration = 2 * timeBetweenFrames();
  forEachMove([&](const TrackPoint& middle, const TrackPoint& after) {
    const Vec3 way = space.wayTo(middle.position, after.position);
    const Move before = std::exchange(last[after.track], {&after, way});
    if (before.end != &middle || middle.hasVelocity()) return;
    points[&middle - points.data()].velocity = ((before.way + way) / duration).as<float>();
  });
}

}  // namespace flockd
