#include "engine/sim/formulas/law_facts.h"

#include <algorithm>

namespace flockd {

bool LawFacts::reads(std::string_view key) const {
  for (size_t begin = 0; begin < keys.size();) {
    const size_t end = std::min(keys.find(' ', begin), keys.size());
    if (keys.substr(begin, end - begin) == key) return true;
    begin = end + 1;
  }
  return false;
}

}  // namespace flockd
