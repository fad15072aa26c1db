#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "common/error.h"
#include "common/json.h"
#include "engine/scenario/drawings/drawing.h"

namespace flockd {
namespace {

using Row = std::vector<std::optional<Light>>;

InputError drawingTooLarge() {
  return {"limit", fmt::format("a picture may have at most {} pixels, and {} on a side",
                               Drawing::kMostPixels, Drawing::kLongestSide)};
}

Row readRow(const std::string& text) {
  Row row;
  std::istringstream runs(text);
  for (std::string run; runs >> run;) {
    size_t count = 0;
    const char* end = run.data() + run.size();
    const auto [rest, fault] = std::from_chars(run.data(), end, count);
    const std::optional<Light> light = parseLight({rest, end});
    if (fault != std::errc() || (rest != end && !light))
      throw InputError("bad_value",
                       "a run of pixels must be like 12 or 3#ff8800, not '" + excerpt(run) + "'");
    if (count > Drawing::kLongestSide - row.size()) throw drawingTooLarge();
    row.insert(row.end(), count, light);
  }
  return row;
}

}  // namespace

std::optional<Light> parseLight(std::string_view text) {
  if (text.size() != 7 || text[0] != '#') return std::nullopt;
  uint32_t bits = 0;
  if (std::from_chars(text.data() + 1, text.data() + 7, bits, 16).ptr != text.data() + 7)
    return std::nullopt;
  return Light{static_cast<uint8_t>(bits >> 16), static_cast<uint8_t>(bits >> 8),
               static_cast<uint8_t>(bits)};
}

std::string textOf(Light light) {
  return fmt::format("#{:02x}{:02x}{:02x}", light[0], light[1], light[2]);
}

Json rowsOf(const Drawing& drawing) {
  Json rows = Json::array();
  for (auto at = drawing.pixels.begin(); at != drawing.pixels.end();) {
    std::string text;
    for (const auto end = at + drawing.width; at != end;) {
      const auto next = std::find_if(at, end, [&](const auto& pixel) { return pixel != *at; });
      if (*at || next != end)
        text += fmt::format("{}{}{}", text.empty() ? "" : " ", next - at, *at ? textOf(**at) : "");
      at = next;
    }
    rows.push_back(std::move(text));
  }
  return rows;
}

Drawing readRows(const Json& rows) {
  if (rows.size() > Drawing::kLongestSide) throw drawingTooLarge();
  std::vector<Row> all;
  size_t width = 0;
  for (const Json& text : rows) {
    width = std::max(width, all.emplace_back(readRow(text)).size());
    if (width * rows.size() > Drawing::kMostPixels) throw drawingTooLarge();
  }
  Drawing drawing(static_cast<int>(width), static_cast<int>(all.size()));
  for (size_t y = 0; y < all.size(); ++y)
    std::ranges::copy(all[y], drawing.pixels.data() + y * width);
  return drawing;
}

}  // namespace flockd
