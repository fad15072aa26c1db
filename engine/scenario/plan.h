#pragma once

#include <cstdint>

#include "common/json.h"
#include "engine/sim/settings.h"

namespace flockd {

constexpr std::string_view kDefaultSpecies = "boids";

// A scenario, with its map and its things taken out and read. So changing a key does not read them
// again.
struct Plan {
  // Things that have no id get one from `next_id` on.
  static Plan read(Json scenario, uint64_t& next_id);

  // Fills in the defaults, and checks everything. Throws InputError.
  Settings settings() const;

  // As a scenario again.
  Json scenario(bool with_ids) const;

  Json keys;
  Scenery scenery;
};

// Every key, with the value that it has.
Json resolvedScenario(const Plan& plan);

// The keys, for `describe`.
Json describeKeys();

}  // namespace flockd
