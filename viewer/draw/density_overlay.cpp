#include "viewer/draw/density_overlay.h"

#include <algorithm>
#include <utility>

#include "viewer/model/crowd_density.h"
#include "viewer/model/numbers.h"

namespace flockd::viewer {
namespace {

// In metres, and people a square metre. Above that density a crowd is in danger.
constexpr double kBlurOfPeople = 0.45, kTopOfPeople = 6;

}  // namespace

void DensityOverlay::draw(const Session& session, const Canvas& canvas) {
  const SceneSpecies& species = session.chosenSpecies();
  const bool are_people = species.isPerson();
  const CrowdDensity density(*session.watched.frame, session.marks, session.camera,
                             are_people ? kBlurOfPeople : species.perception_radius / 2);
  // For other agents the scale only grows, so that the colours do not flicker.
  const uint64_t scenario = session.watched.scenario_number;
  if (std::exchange(scenario_number_, scenario) != scenario) top_ = 0;
  const float peak = std::ranges::max(density.cells);
  top_ = are_people ? kTopOfPeople : std::max(top_, peak > 0 ? roundLength(1.5 * peak) : 0);
  if (!(peak > 0)) return;
  std::vector<Color> pixels;
  for (const float cell : density.cells) {
    const auto share = static_cast<float>(cell / top_);
    pixels.push_back(densityColor(share).faded(std::min(0.8F, 2.5F * share)));
  }
  texture_.load(pixels, density.width);
  const Viewport world = session.camera.coveredPart();
  canvas.list().PushClipRect(toImGui(world.min), toImGui(world.max));
  canvas.list().AddImage(texture_.id(), toImGui(density.extent.min), toImGui(density.extent.max));
  canvas.list().PopClipRect();
}

}  // namespace flockd::viewer
