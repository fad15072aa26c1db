#pragma once

#include <string_view>

namespace flockd {

// Where the '=' of KEY=VALUE is, or npos. In species.NAME.KEY the name may hold one of its own.
inline size_t findEquals(std::string_view text) {
  constexpr std::string_view kSpecies = "species.";
  const size_t after_name = text.find('=', text.find('.', kSpecies.size()));
  return text.starts_with(kSpecies) && after_name != std::string_view::npos ? after_name
                                                                            : text.find('=');
}

}  // namespace flockd
