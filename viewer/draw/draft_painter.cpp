#include "viewer/draw/draft_painter.h"

#include <algorithm>

namespace flockd::viewer {

void drawDraft(const Pointer& pointer, const Canvas& canvas) {
  if (const auto outline = pointer.outline()) {
    canvas.circle(outline->center, outline->radius,
                  {palette::kText.faded(0.05F), palette::kText.faded(0.5F)});
  }
  const Draft draft = pointer.draft();
  for (const Shape& shape : draft.shapes) {
    canvas.thing({.shape = shape, .filling = trapezoidsOf(shape.points)},
                 {draft.color.faded(0.25F), draft.color});
  }
  if (!draft.cursor) return;
  const Pixel at = canvas.camera().project(*draft.cursor).at;
  canvas.circle(at, 3 * canvas.uiScale(), {draft.color, palette::kBackdrop});
  const ImVec2 size = ImGui::CalcTextSize(draft.label.c_str());
  const Viewport& stage = canvas.camera().viewport();
  canvas.label({std::min(at.x + size.x / 2 + size.y, stage.max.x - size.x / 2 - 4),
                std::max(at.y - size.y, stage.min.y + size.y)},
               draft.label, palette::kText);
}

}  // namespace flockd::viewer
