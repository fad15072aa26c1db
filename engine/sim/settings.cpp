#include "engine/sim/settings.h"

#include "common/error.h"

namespace flockd {

uint32_t Settings::speciesNamed(const std::string& name) const {
  for (uint32_t index = 0; index < species.size(); ++index) {
    if (species[index].name == name) return index;
  }
  Names known;
  for (const Species& one : species) known.push_back(one.name);
  throw unknownName("species", name, known);
}

}  // namespace flockd
