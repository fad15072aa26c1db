#include "engine/sim/show/stages.h"

#include <fmt/core.h>

#include "common/error.h"
#include "engine/sim/formations/pairing.h"
#include "engine/sim/formations/unsafe_points.h"
#include "engine/sim/neighbours/nearby_places.h"
#include "engine/sim/state/model.h"

namespace flockd {
namespace {

constexpr double kSpareSpacing = 1.49;  // in min_distance; a drawing's points are 1.5 apart
constexpr int kMostLayers = 64;

// From the last stage itself, then from copies of it farther and farther behind, in front and
// above.
void addSpares(const Model& model, std::span<const Vec3> before, const Cue& cue, Figure& stage) {
  const double spacing = kSpareSpacing * *model.settings.safety.min_distance;
  NearbyPlaces taken(model.space, spacing, before.size());
  for (const Vec3& point : stage.points) taken.add(model.space.place(point));
  for (int layer = 0; layer < 3 * kMostLayers; ++layer) {
    const int steps = (layer + 2) / 3;
    const Vec3 shift = std::array<Vec3, 3>{{{0, 0, 1}, {0, 1, 0}, {0, -1, 0}}}[layer % 3] *
                       (1.01 * spacing * steps);
    for (const Vec3& old : before) {
      if (stage.points.size() == before.size()) return;
      bool is_free = model.allows(old + shift);
      const Place place = model.space.place(old + shift);
      taken.forEachNear(place, [&](uint32_t /*other*/, Vec3 /*offset*/) { is_free = false; });
      if (!is_free) continue;
      taken.add(place);
      stage.points.push_back(old + shift);
      stage.lights.push_back({});
    }
  }
  if (stage.points.size() == before.size()) return;
  throw InputError("unsafe", fmt::format("the show has no room for {} drones to wait during the "
                                         "figure '{}'",
                                         before.size() - stage.points.size(), excerpt(cue.figure)));
}

}  // namespace

Figure gridStage(const Model& model, double height) {
  const ShowScript& script = model.settings.show;
  const uint64_t count = model.settings.count(), columns = std::min(*script.grid_columns, count);
  const uint64_t rows = (count + columns - 1) / columns;
  Figure stage{.lights = std::vector(count, script.light)};
  for (uint64_t pad = 0; pad < count; ++pad) {
    const Vec3 cell = Vector3<uint64_t>{pad % columns, pad / columns}.as<double>() -
                      Vector3<uint64_t>{columns - 1, rows - 1}.as<double>() / 2;
    stage.points.push_back(*script.grid_center + cell * *script.grid_spacing + Vec3{0, 0, height});
    if (model.allows(stage.points.back())) continue;
    const Vec3 at = model.space.toUser(stage.points.back());
    throw InputError(
        "unsafe",
        fmt::format("{}the pad of drone {}, the point ({:.6g}, {:.6g}, {:.6g}) is outside the "
                    "world or 'safety.geofence', or inside a no-fly zone or an obstacle",
                    height > 0 ? "at 'show.takeoff_height' over " : "at ", pad, at.x, at.y, at.z));
  }
  return stage;
}

Figure figureStage(const Model& model, const Cue& cue, std::span<const Vec3> before) {
  const Figure& figure = *model.settings.figures.at(cue.figure);
  const UnsafePoints unsafe(model, figure.points);
  std::vector<size_t> open;
  for (size_t index = 0; index < figure.points.size(); ++index) {
    if (!unsafe.includes(index)) open.push_back(index);
  }
  Figure stage;
  const size_t count = std::min(open.size(), before.size());
  for (size_t i = 0; i < count; ++i) {
    const size_t index = open[i * open.size() / count];  // too few still draw the whole figure
    stage.points.push_back(figure.points[index]);
    stage.lights.push_back(cue.light.value_or(figure.lights.empty() ? model.settings.show.light
                                                                    : figure.lights[index]));
  }
  if (count < before.size()) addSpares(model, before, cue, stage);
  return stage;
}

void dealOut(Figure& stage, std::span<const Vec3> before) {
  std::vector<Spot> drones, slots;
  for (uint32_t i = 0; i < before.size(); ++i) {
    drones.push_back({before[i], i});
    slots.push_back({stage.points[i], i});
  }
  pairUp(drones, slots);
  finishPairing(drones, slots);
  const std::vector<Light> lights = stage.lights;
  for (size_t i = 0; i < drones.size(); ++i) {
    stage.points[drones[i].key] = slots[i].point;
    stage.lights[drones[i].key] = lights[slots[i].key];
  }
}

}  // namespace flockd
