#include "common/terminal_text.h"

#include <fmt/format.h>

#include "common/json.h"

namespace flockd {

std::string printable(std::string_view text, std::string_view kept) {
  const std::string valid = Json::parse(toText(Json(text)));  // toText replaces broken UTF-8
  std::string shown;
  for (size_t i = 0; i < valid.size(); ++i) {
    const auto byte = [&] { return static_cast<unsigned char>(valid[i]); };
    const bool is_c1 = byte() == 0xC2 && static_cast<unsigned char>(valid[i + 1]) < 0xA0;
    if (is_c1) ++i;
    const bool is_control = is_c1 || byte() < ' ' || byte() == 0x7F;
    if (is_control && kept.find(valid[i]) == std::string_view::npos) {
      shown += fmt::format("\\x{:02x}", byte());
    } else {
      shown += valid[i];
    }
  }
  return shown;
}

// fmt knows which characters are wide, and shows it by the padding that it adds.
size_t widthOf(std::string_view text) {
  const size_t field = text.size();
  return field - (fmt::formatted_size("{:{}}", text, field) - text.size());
}

std::string cutTo(size_t width, std::string text) {
  if (widthOf(text) <= width) return text;
  constexpr size_t kMostBytesInCharacter = 4;
  size_t end = std::min(text.size() - 1, kMostBytesInCharacter * width);
  while (end > 0 && ((text[end] & 0xC0) == 0x80 || widthOf({text.data(), end}) + 3 > width)) --end;
  return text.substr(0, end) + "...";
}

}  // namespace flockd
