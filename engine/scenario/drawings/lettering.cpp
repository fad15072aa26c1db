#define STB_TRUETYPE_IMPLEMENTATION
#define STBTT_STATIC
#include <fmt/core.h>
#include <stb/stb_truetype.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "common/error.h"
#include "engine/scenario/drawings/drawing.h"

namespace flockd {
namespace {

constexpr size_t kMostLetters = 200;
constexpr double kLetteringPixels = 400'000;
constexpr int kLineHeight = 2300, kLetterGap = 100;  // in the font's units, 2048 to the em

const stbtt_fontinfo& letteringFont() {
  static constexpr std::pair<std::string_view, std::string_view> kFile[]{
  // NOLINT(*-c-arrays)
#include "font.inc"
  };
  static const stbtt_fontinfo kFont = [] {
    stbtt_fontinfo font{};
    stbtt_InitFont(&font, reinterpret_cast<const unsigned char*>(kFile[0].second.data()), 0);
    return font;
  }();
  return kFont;
}

// Takes the first character from valid UTF-8.
int takeCharacter(std::string_view& text) {
  const auto first = static_cast<unsigned char>(text[0]);
  const size_t bytes = std::min<size_t>(std::max(std::countl_one(first), 1), text.size());
  int code = first & 0xFF >> bytes;
  for (size_t i = 1; i < bytes; ++i) code = code << 6 | (text[i] & 0x3F);
  text.remove_prefix(bytes);
  return code;
}

struct Glyph {
  int index, x;
};

struct TextLine {
  std::vector<Glyph> glyphs;
  int width = 0;
};

std::vector<TextLine> typeset(std::string_view text) {
  const stbtt_fontinfo* font = &letteringFont();
  std::vector<TextLine> lines(1);
  for (size_t count = 0; !text.empty(); ++count) {
    if (count == kMostLetters)
      throw InputError("limit", fmt::format("a text may have at most {} characters", kMostLetters));
    const int code = takeCharacter(text), index = stbtt_FindGlyphIndex(font, code);
    if (code == '\n') lines.emplace_back();
    if (code == '\n' || code == '\r' || code == 0xFE0F) continue;  // the last asks for an emoji
    if (index == 0) {
      throw InputError("bad_value", fmt::format("the font has no character U+{:04X}; give the text "
                                                "as an SVG or a picture",
                                                code));
    }
    TextLine& line = lines.back();
    if (!line.glyphs.empty())
      line.width += stbtt_GetGlyphKernAdvance(font, line.glyphs.back().index, index);
    line.glyphs.push_back({index, line.width});
    int advance = 0;
    stbtt_GetGlyphHMetrics(font, index, &advance, nullptr);
    line.width += advance + kLetterGap;
  }
  return lines;
}

void paintGlyph(Drawing& drawing, int glyph, float scale, int left, int baseline) {
  int width = 0, height = 0, right = 0, down = 0;
  unsigned char* cover =
      stbtt_GetGlyphBitmap(&letteringFont(), scale, scale, glyph, &width, &height, &right, &down);
  for (int at = 0; cover != nullptr && at < width * height; ++at) {
    const int x = left + right + at % width, y = baseline + down + at / width;
    if (cover[at] >= 128 && x >= 0 && x < drawing.width && y >= 0 && y < drawing.height)
      drawing.pixels[drawing.indexOf(x, y)] = Light{255, 255, 255};
  }
  stbtt_FreeBitmap(cover, nullptr);
}

}  // namespace

Drawing drawText(std::string_view text) {
  constexpr int kMargin = 500, kAscent = 1900;
  const std::vector<TextLine> lines = typeset(text);
  const double width = std::ranges::max(lines, {}, &TextLine::width).width + 2 * kMargin;
  const double height = static_cast<double>(lines.size()) * kLineHeight + 2 * kMargin;
  const double scale = std::min(std::sqrt(kLetteringPixels / (width * height)),
                                Drawing::kLongestSide / std::max(width, height));
  const auto pixels = [&](double units) { return static_cast<int>(units * scale); };
  Drawing drawing(pixels(width), pixels(height));
  double baseline = kMargin + kAscent;
  for (const TextLine& line : lines) {
    for (const auto [index, x] : line.glyphs) {
      paintGlyph(drawing, index, static_cast<float>(scale), pixels((width - line.width) / 2 + x),
                 pixels(baseline));
    }
    baseline += kLineHeight;
  }
  return drawing;
}

}  // namespace flockd
