#include "viewer/draw/task_painter.h"

namespace flockd::viewer {
namespace {

void drawField(const ViewField& field, const Canvas& canvas) {
  constexpr float kMostOpacity = 0.4F;
  for (size_t square = 0; square < field.values.size(); ++square) {
    const size_t row = square / field.columns;
    const Vec3 corner{double(square % field.columns), double(row)};
    const auto [low, high] = canvas.camera().onScreen(
        Box{corner * field.square_size, (corner + Vec3{1, 1}) * field.square_size});
    const Color color = palette::kGreen.faded(kMostOpacity * float(field.values[square]) / 255);
    canvas.list().AddRectFilled(toImGui(low), toImGui(high), packed(color));
  }
}

}  // namespace

void drawTaskScenery(const ViewFrame& frame, const Scene& scene, const Canvas& canvas) {
  if (!canvas.camera().hasDepth()) drawField(frame.field, canvas);
  for (const ViewOwnGoal& way : frame.own_goals) {
    const Color color = scene.speciesAt(way.species).color;
    canvas.line(way.agent, way.goal, color.faded(0.25F));
    canvas.ball(way.goal, way.radius, {color.faded(0.1F), color.faded(0.7F)});
  }
}

}  // namespace flockd::viewer
