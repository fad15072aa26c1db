#include "viewer/model/framing.h"

#include <algorithm>

namespace flockd::viewer {
namespace {

// In degrees. A light show is made for an audience that stands at low y.
constexpr double kUsualYaw = -28.65, kUsualPitch = 20.63, kAudienceYaw = 0, kAudiencePitch = 4;

// The sum of offset × velocity, about the middle of the flock.
Vec3 angularMomentumOf(const ViewFrame& frame) {
  Vec3 places, velocities, moments;
  double count = 0;
  for (const ViewGroup& group : frame.groups) {
    for (size_t row = 0; row < group.size(); ++row, ++count) {
      const Vec3 place = frame.position(group, row), velocity = group.velocity(row).as<double>();
      places += place;
      velocities += velocity;
      moments += cross(place, velocity);
    }
  }
  return moments - cross(places / std::max(count, 1.0), velocities);
}

}  // namespace

void frameFlock(const ViewFrame& frame, double least_room, Camera& camera) {
  const std::optional<Box> flock = boxAroundFlock(frame);
  if (!flock) return camera.showWorld();
  const double room = std::max(0.1 * length(flock->max - flock->min), least_room);
  const Vec3 margin{room, room, camera.hasDepth() ? room : 0};
  camera.show({flock->min - margin, flock->max + margin});
}

void frameFirst(const ViewFrame& frame, const Scene& scene, Camera& camera) {
  const SceneView& view = scene.view;
  const bool is_show = lightOf(frame.states).has_value();
  camera.turnTo(view.yaw.value_or(is_show ? kAudienceYaw : kUsualYaw),
                view.pitch.value_or(is_show ? kAudiencePitch : kUsualPitch));
  camera.showWorld();
  if (view.framing != Framing::kWorld) {
    camera = cameraOnFlock(frame, scene, camera);
  } else if (view.zoom != 1) {
    camera.zoomAt(camera.viewport().center(), view.zoom);
  }
}

Camera cameraOnFlock(const ViewFrame& frame, const Scene& scene, Camera camera) {
  if (scene.view.framing == Framing::kAxis) camera.lookAlong(angularMomentumOf(frame));
  frameFlock(frame, 2 * scene.speciesAt(0).separation_radius, camera);
  camera.zoomAt(camera.viewport().center(), scene.view.zoom);
  return camera;
}

}  // namespace flockd::viewer
