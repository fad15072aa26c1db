#include "engine/sim/state/named_columns.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/error.h"
#include "engine/sim/rules/starting_state.h"
#include "engine/sim/tasks/own_goals.h"

namespace flockd {

Names stateColumnsFor(const Settings& settings) {
  Names names;
  for (const StateColumn& state : settings.states)
    names.push_back(std::string(StateColumn::kPrefix) + state.name);
  return names;
}

Names namedColumnsFor(const Settings& settings) {
  const auto any_species = [&](auto holds) { return std::ranges::any_of(settings.species, holds); };
  Names names = stateColumnsFor(settings);
  for (const SpreadKey& key : spreadKeys()) {
    if (any_species([&](const Species& one) { return one.ownKey(key.member) != nullptr; }))
      names.emplace_back(key.name);
  }
  if (any_species([](const Species& one) { return one.start_delay > 0; }))
    names.emplace_back(kPlacedAt);
  for (const std::string_view name : ownGoalColumnsFor(settings)) names.emplace_back(name);
  return names;
}

int16_t indexOfColumn(const Names& columns, std::string_view name) {
  const auto found = std::ranges::find(columns, name);
  return found == columns.end() ? kNoColumn : static_cast<int16_t>(found - columns.begin());
}

Names possibleNamedColumns() {
  Names names;
  for (const SpreadKey& key : spreadKeys()) names.emplace_back(key.name);
  names.emplace_back(kPlacedAt);
  names.insert(names.end(), kOwnGoalColumns.begin(), kOwnGoalColumns.end());
  return names;
}

bool fillAlike(const Species& a, const Species& b, std::string_view column) {
  if (std::ranges::count(kOwnGoalColumns, column) > 0) return a.role.own_goal == b.role.own_goal;
  const SpreadKey* key = spreadKeyNamed(column);
  if (key == nullptr) return true;
  const OwnKey *of_a = a.ownKey(key->member), *of_b = b.ownKey(key->member);
  if (of_a != nullptr && of_b != nullptr) return of_a->spread == of_b->spread;
  return of_a == of_b && a.*key->member == b.*key->member;
}

double startingValue(const Species& species, double NumericKeys::*key, uint64_t seed, uint32_t id) {
  for (const OwnKey& own : species.own_keys) {
    if (own.multiples.*key != 0) return own.multiples.*key * own.drawFor(seed, id);
  }
  return species.*key;
}

NamedValues::NamedValues(const Settings& settings, const Names& columns, uint64_t seed,
                         const Agents& given)
    : settings_(settings), seed_(seed), given_(given) {
  for (const std::string& name : columns) {
    const Column<float>* values = given.find(name);
    const bool is_given = values != nullptr && !values->empty();
    sources_.push_back({name, spreadKeyNamed(name), is_given ? values : nullptr});
  }
}

void NamedValues::copyTo(Agents& table, size_t row, size_t given_row) {
  const Species& species = settings_.species[given_.species[given_row]];
  std::optional<std::array<float, kMostStates>> start;
  for (size_t column = 0; column < sources_.size(); ++column) {
    const Source& source = sources_[column];
    float value = source.given != nullptr ? (*source.given)[given_row] : NAN;
    if (column < settings_.states.size() && std::isnan(value)) {
      if (!start) start = startingState(species, seed_, given_.get(given_row), faults);
      value = (*start)[column];
    } else if (source.key == nullptr) {
      if (std::isnan(value) && std::ranges::count(kOwnGoalColumns, source.name) == 0) value = 0;
    } else if (const OwnKey* own = species.ownKey(source.key->member)) {
      if (std::isnan(value)) value = own->drawFor(seed_, given_.id[given_row]);
    } else {
      value = static_cast<float>(species.*source.key->member);
    }
    table.named[column].values[row] = value;
  }
}

void NamedValues::check(size_t given_row) const {
  const Species& species = settings_.species[given_.species[given_row]];
  for (const Source& source : sources_) {
    const float value = source.given != nullptr ? (*source.given)[given_row] : NAN;
    const OwnKey* own = source.key != nullptr ? species.ownKey(source.key->member) : nullptr;
    if (std::isnan(value) || (own != nullptr ? own->spread.allows(value) : std::isfinite(value)))
      continue;
    throw InputError("bad_value", fmt::format("agent {} has a {} of {}, which is out of range",
                                              given_.id[given_row], source.name, value));
  }
}

}  // namespace flockd
