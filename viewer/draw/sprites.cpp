#include "viewer/draw/sprites.h"

#include <algorithm>

#include "viewer/draw/silhouettes.h"

namespace flockd::viewer {
namespace {

// Pixels from centre to tip. Each size has a column of the atlas, and each kind a row.
constexpr std::array<float, 9> kSpriteSizes{2, 3, 4, 5.5F, 7.5F, 10, 14, 22, Sprites::kLargest};
constexpr int kSpriteCell = 160, kFaintest = 8;
constexpr Pixel kAtlasSize{kSpriteCell * kSpriteSizes.size(), kSpriteCell* kAgentShapeNames.size()};

// The smallest triangle with its tip on the x axis that holds these points and their mirror images.
Sprites::Hull hullAround(const std::vector<Pixel>& points) {
  const auto [last, first] = std::ranges::minmax(points, {}, &Pixel::x);
  const auto area = [](const Sprites::Hull& hull) {
    return (hull.tip.x - hull.corner.x) * hull.corner.y;
  };
  Sprites::Hull best{{INFINITY, 0}, {0, 1}};
  for (int trial = 1; trial <= 24; ++trial) {
    Sprites::Hull hull{{first.x * (1 + 0.05F * float(trial)), 0}, {last.x, 0}};
    for (const Pixel point : points) {
      hull.corner.y = std::max(hull.corner.y,
                               std::abs(point.y) * (hull.tip.x - last.x) / (hull.tip.x - point.x));
    }
    if (area(hull) < area(best)) best = hull;
  }
  return best;
}

Pixel spriteCenter(AgentShape kind, size_t column) {
  return Pixel{static_cast<float>(column) + 0.5F, static_cast<float>(kind) + 0.5F} * kSpriteCell;
}

ImVec2 atlasPlace(Pixel texel) { return {texel.x / kAtlasSize.x, texel.y / kAtlasSize.y}; }

// The smallest that is about as large.
size_t columnFor(float size) {
  return std::lower_bound(kSpriteSizes.begin(), kSpriteSizes.end() - 1, 0.9F * size) -
         kSpriteSizes.begin();
}

}  // namespace

Sprites::Sprites() {
  const auto width = static_cast<size_t>(kAtlasSize.x), height = static_cast<size_t>(kAtlasSize.y);
  std::vector<Color> pixels(width * height, Color::hex(0xFFFFFF).faded(0));
  for (size_t row = 0; row < kAgentShapeNames.size(); ++row) {
    for (size_t column = 0; column < kSpriteSizes.size(); ++column) {
      const float size = kSpriteSizes[column];
      const Pixel center = spriteCenter(AgentShape(row), column);
      const auto reach = static_cast<size_t>(size) + 2;
      std::vector<Pixel> covered;
      for (size_t y = size_t(center.y) - reach; y < size_t(center.y) + reach; ++y) {
        for (size_t x = size_t(center.x) - reach; x < size_t(center.x) + reach; ++x) {
          const Pixel texel{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F};
          const Pixel point = (texel - center) * (1 / size);
          pixels[y * width + x] = silhouettePixel(AgentShape(row), point, size);
          // Smoothing spreads each texel a little.
          if (pixels[y * width + x].a > kFaintest)
            covered.push_back(point * (1 + 0.5F / (size * length(point))));
        }
      }
      hulls_.push_back(hullAround(covered));
    }
  }
  atlas_.load(pixels, width);
}

void Sprites::draw(ImDrawList& list, AgentShape kind, Pixel center, Pixel ahead, float half_width,
                   Color color) const {
  const size_t column = columnFor(half_width);
  const float size = kSpriteSizes[column];
  const Pixel aside = Pixel{-ahead.y, ahead.x} * (half_width / length(ahead));
  const auto [front, back] = hulls_[static_cast<size_t>(kind) * kSpriteSizes.size() + column];
  list.PrimReserve(3, 3);
  for (const Pixel corner : {front, back, Pixel{back.x, -back.y}}) {
    list.PrimVtx(toImGui(center + ahead * corner.x + aside * corner.y),
                 atlasPlace(spriteCenter(kind, column) + corner * size), packed(color));
  }
}

// Its texture is a cut through the middle of the smallest disc.
void Sprites::drawStroke(ImDrawList& list, Pixel from, Pixel to, float width, Color from_color,
                         Color to_color) const {
  const Pixel way = to - from;
  if (length(way) < 0.1F) return;
  const Pixel aside = Pixel{-way.y, way.x} * ((width / 2 + 0.4F) / length(way));
  const Pixel middle = spriteCenter(AgentShape::kDisc, 0), reach{0, kSpriteSizes[0] + 1};
  const ImVec2 left = atlasPlace(middle - reach), right = atlasPlace(middle + reach);
  list.PrimReserve(6, 4);
  list.PrimQuadUV(toImGui(from - aside), toImGui(from + aside), toImGui(to + aside),
                  toImGui(to - aside), left, right, right, left, packed(from_color));
  list._VtxWritePtr[-1].col = list._VtxWritePtr[-2].col = packed(to_color);
}

}  // namespace flockd::viewer
