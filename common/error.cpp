#include "common/error.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>

#include "common/terminal_text.h"

namespace flockd {
namespace {

size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(b[j]));
      const size_t best = std::min({row[j] + 1, row[j + 1] + 1, diagonal + (same ? 0 : 1)});
      diagonal = std::exchange(row[j + 1], best);
    }
  }
  return row.back();
}

// People often leave out a dotted name's prefix, or give only its first word.
size_t distanceToName(std::string_view typed, std::string_view name) {
  return std::min({editDistance(typed, name), editDistance(typed, name.substr(name.rfind('.') + 1)),
                   editDistance(typed, name.substr(0, name.find('_'))) + 1});
}

}  // namespace

std::string excerpt(std::string_view text) {
  constexpr size_t kLongest = 80;
  if (text.size() <= kLongest) return std::string(text);
  size_t end = kLongest;
  while (end > 0 && (text[end] & 0xC0) == 0x80) --end;  // keep a UTF-8 character whole
  return std::string(text.substr(0, end)) + "...";
}

InputError unknownName(std::string_view kind, std::string_view name,
                       const std::vector<std::string>& known) {
  const std::string typed = excerpt(name);
  const auto distance = [&](const std::string& other) { return distanceToName(typed, other); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  std::string hint = "there are none";
  if (nearest != known.end()) {
    hint = distance(*nearest) <= std::max<size_t>(2, typed.size() / 3)
               ? fmt::format("did you mean '{}'?", *nearest)
               : fmt::format("choose from {}", fmt::join(known, ", "));
  }
  return {fmt::format("unknown_{}", kind), fmt::format("no {} '{}'; {}", kind, typed, hint)};
}

int exitStatusOf(std::string_view program, const std::function<int()>& body) {
  try {
    return body();
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: {}\n", program, printable(error.what(), "\n"));
    return dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1;
  }
}

}  // namespace flockd
