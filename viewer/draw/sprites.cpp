#include "viewer/draw/sprites.h"

#include <algorithm>

namespace flockd::viewer {
namespace {

// Pixels from centre to tip. Each size has a column of the atlas, and each kind a row.
constexpr std::array<float, 9> kSpriteSizes{2, 3, 4, 5.5F, 7.5F, 10, 14, 22, Sprites::kLargest};
constexpr int kSpriteCell = 160;
constexpr Pixel kAtlasSize{kSpriteCell * kSpriteSizes.size(), kSpriteCell * 2};

// In the shape's own units, with its tip at x = 1.
constexpr Pixel kTip{1, 0}, kWing{-0.8F, 0.56F}, kNotch{-0.42F, 0};

// How far `point` lies to the left of the line.
float distanceLeftOf(Pixel from, Pixel to, Pixel point) {
  const Pixel way = to - from, offset = point - from;
  return (way.y * offset.x - way.x * offset.y) / length(way);
}

float distanceOutside(Sprites::Kind kind, Pixel point) {
  if (kind == Sprites::Kind::kDisc) return length(point) - 1;
  point.y = std::abs(point.y);
  return std::max(distanceLeftOf(kTip, kWing, point), distanceLeftOf(kWing, kNotch, point));
}

// The triangle round a shape, with room for its soft edge: the corner ahead and one behind.
std::array<Pixel, 2> hullOf(Sprites::Kind kind, float size) {
  const float edge = 0.8F / size;
  if (kind == Sprites::Kind::kDisc) {
    return {Pixel{2, 0} * (1 + edge), Pixel{-1, 1.74F} * (1 + edge)};
  }
  return {kTip + Pixel{3.4F * edge, 0}, kWing + Pixel{-edge, 1.4F * edge}};
}

Pixel spriteCenter(Sprites::Kind kind, size_t column) {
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
  std::vector<Color> pixels;
  for (size_t y = 0; y < height; ++y) {
    for (size_t x = 0; x < width; ++x) {
      const auto kind = static_cast<Kind>(y / kSpriteCell);
      const size_t column = x / kSpriteCell;
      const float size = kSpriteSizes[column];
      const Pixel texel{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F};
      const float outside =
          distanceOutside(kind, (texel - spriteCenter(kind, column)) * (1 / size));
      const float cover = std::clamp(0.5F - outside * size, 0.0F, 1.0F);
      pixels.push_back(Color::hex(0xFFFFFF).faded(cover));
    }
  }
  atlas_.load(pixels, width);
}

void Sprites::draw(ImDrawList& list, Kind kind, Pixel center, Pixel ahead, float half_width,
                   Color color) const {
  const size_t column = columnFor(half_width);
  const float size = kSpriteSizes[column];
  const Pixel aside = Pixel{-ahead.y, ahead.x} * (half_width / length(ahead));
  const auto [front, back] = hullOf(kind, size);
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
  const Pixel middle = spriteCenter(Kind::kDisc, 0), reach{0, kSpriteSizes[0] + 1};
  const ImVec2 left = atlasPlace(middle - reach), right = atlasPlace(middle + reach);
  list.PrimReserve(6, 4);
  list.PrimQuadUV(toImGui(from - aside), toImGui(from + aside), toImGui(to + aside),
                  toImGui(to - aside), left, right, right, left, packed(from_color));
  list._VtxWritePtr[-1].col = list._VtxWritePtr[-2].col = packed(to_color);
}

}  // namespace flockd::viewer
