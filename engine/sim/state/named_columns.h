#pragma once

#include <vector>

#include "engine/sim/rules/faults.h"
#include "engine/sim/settings.h"
#include "engine/sim/state/agents.h"

// Which named columns a world's agents have, and what a new agent has in them.
namespace flockd {

// The time at which an agent came into the world. Its start_delay counts from then.
constexpr std::string_view kPlacedAt = "placed_at";

// Those of the agents' own state.
Names stateColumnsFor(const Settings& settings);

// First those. Then one for each key that some species has a spread of, kPlacedAt where agents
// wait, and those of their own goals.
Names namedColumnsFor(const Settings& settings);

// kNoColumn if it is not there.
int16_t indexOfColumn(const Names& columns, std::string_view name);

// All that a state file may have, beside those of state.
Names possibleNamedColumns();

// Whether agents of the two species have the same values in the column, if they have the same id.
bool fillAlike(const Species& a, const Species& b, std::string_view column);

// The value of a key for a new agent.
double startingValue(const Species& species, double NumericKeys::*key, uint64_t seed, uint32_t id);

// Completes the named columns of agents that come into a world.
class NamedValues {
 public:
  // `given` may lack any of the columns, and have NaN for a value that is still to be drawn.
  NamedValues(const Settings& settings, const Names& columns, uint64_t seed, const Agents& given);

  void copyTo(Agents& table, size_t row, size_t given_row);

  // Throws InputError for a given value that its species does not allow.
  void check(size_t given_row) const;

  Faults faults;  // of the starting states so far

 private:
  struct Source {
    std::string_view name;
    const SpreadKey* key;  // null for another kind of column
    const Column<float>* given;
  };

  const Settings& settings_;
  uint64_t seed_;
  const Agents& given_;
  std::vector<Source> sources_;
};

}  // namespace flockd
