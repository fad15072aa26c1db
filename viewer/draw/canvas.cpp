#include "viewer/draw/canvas.h"

#include <algorithm>

namespace flockd::viewer {

// The part behind the camera is cut off.
void Canvas::line(Vec3 from, Vec3 to, Color color, float width) const {
  const auto clearance = [this](Vec3 point) {
    return camera_.projector().depth((point - camera_.target()).as<float>()) -
           2 * Projector::kNearest;
  };
  const double from_clear = clearance(from), to_clear = clearance(to);
  if (from_clear < 0 && to_clear < 0) return;
  if (from_clear < 0 || to_clear < 0) {
    (from_clear < 0 ? from : to) = from + (to - from) * (from_clear / (from_clear - to_clear));
  }
  list_.AddLine(toImGui(camera_.project(from).at), toImGui(camera_.project(to).at), packed(color),
                width * ui_scale_);
}

void Canvas::arrow(Pixel from, Pixel to, Color color, float width) const {
  const float size = length(to - from);
  if (size < 1) return;
  const Pixel head = (to - from) * (std::min(size, 4.5F * width * ui_scale_) / size);
  const Pixel base = to - head, wing = Pixel{-head.y, head.x} * 0.45F;
  const std::array<ImVec2, 2> shaft{toImGui(from), toImGui(base)};
  list_.AddPolyline(shaft.data(), 2, packed(color), 0, width * ui_scale_);
  list_.AddTriangleFilled(toImGui(to), toImGui(base + wing), toImGui(base - wing), packed(color));
}

void Canvas::circle(Pixel center, float radius, Paint paint) const {
  if (!camera_.viewport().contains(center, radius)) return;
  // A disc or two are as many triangles, where ImGui's smooth outlines take a hundred.
  if (radius > 0 && radius < Sprites::kLargest && (paint.edge.a == 0 || paint.fill.a == 255)) {
    const float half_edge = paint.edge.a == 0 ? 0 : ui_scale_ / 2;
    list_.PushTextureID(sprites_.texture());
    if (half_edge > 0) sprites_.drawDisc(list_, center, radius + half_edge, paint.edge);
    if (radius > half_edge) sprites_.drawDisc(list_, center, radius - half_edge, paint.fill);
    list_.PopTextureID();
    return;
  }
  const int sides = static_cast<int>(std::clamp(6 * std::sqrt(radius), 8.0F, 400.0F));
  list_.AddCircleFilled(toImGui(center), radius, packed(paint.fill), sides);
  list_.AddCircle(toImGui(center), radius + 0.5F, packed(paint.edge), sides, ui_scale_);
}

void Canvas::ball(Vec3 center, double radius, Paint paint) const {
  const Projection seen = camera_.project(center);
  if (seen.scale > 0) circle(seen.at, static_cast<float>(radius) * seen.scale, paint);
}

void Canvas::box(const Box& box, Paint paint) const {
  if (camera_.hasDepth()) return cuboid(box, paint);
  const auto [low, high] = camera_.onScreen(box);
  list_.AddRectFilled(toImGui(low), toImGui(high), packed(paint.fill));
  list_.AddRect(toImGui(low - Pixel{0.5F, 0.5F}), toImGui(high + Pixel{0.5F, 0.5F}),
                packed(paint.edge), 0, 0, ui_scale_);
}

void Canvas::thing(const SceneThing& thing, Paint paint, Vec3 shift) const {
  const Shape& shape = thing.shape;
  if (shape.kind == Shape::Kind::kBall) return ball(shape.center + shift, shape.radius, paint);
  if (shape.kind == Shape::Kind::kBox)
    return box({shape.box.min + shift, shape.box.max + shift}, paint);
  for (const Trapezoid& piece : thing.filling) face(piece, paint.fill, shift);
  for (const Vec3 point : shape.points)
    list_.PathLineTo(toImGui(camera_.project(point + shift).at));
  // A closed line of two points would have no width.
  list_.PathStroke(packed(paint.edge), shape.points.size() > 2 ? ImDrawFlags_Closed : 0, ui_scale_);
}

void Canvas::label(Pixel center, const std::string& text, Color color) const {
  const ImVec2 size = ImGui::CalcTextSize(text.c_str());
  const Pixel corner = center - Pixel{size.x, size.y} * 0.5F;
  list_.AddText(toImGui(corner + Pixel{1, 1}), packed(palette::kBackdrop), text.c_str());
  list_.AddText(toImGui(corner), packed(color), text.c_str());
}

void Canvas::cuboid(const Box& box, Paint paint) const {
  const std::array<Vec3, 8> corners = cornersOf(box);
  for (int axis = 0; axis < 3; ++axis) {
    const int along = 1 << axis, across = 1 << (axis + 1) % 3, up = 1 << (axis + 2) % 3;
    for (const int first : {0, along}) {
      face({corners[first], corners[first + across], corners[first + across + up],
            corners[first + up]},
           paint.fill.faded(0.3F + 0.15F * static_cast<float>(axis)));
    }
  }
  for (int corner = 0; corner < 8; ++corner) {
    for (const int along : {1, 2, 4}) {
      if ((corner & along) == 0) line(corners[corner], corners[corner + along], paint.edge);
    }
  }
}

// With hard edges, so that no seam shows between two faces.
void Canvas::face(const std::array<Vec3, 4>& corners, Color color, Vec3 shift) const {
  std::array<ImVec2, 4> at;
  for (size_t i = 0; i < at.size(); ++i) {
    const Projection seen = camera_.project(corners[i] + shift);
    if (seen.scale == 0 || color.a == 0) return;
    at[i] = toImGui(seen.at);
  }
  const ImVec2 white = ImGui::GetFontTexUvWhitePixel();
  list_.PrimReserve(6, 4);
  list_.PrimQuadUV(at[0], at[1], at[2], at[3], white, white, white, white, packed(color));
}

}  // namespace flockd::viewer
