#include "engine/control/learners.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "common/error.h"
#include "common/json.h"
#include "engine/scenario/values.h"
#include "engine/sim/state/model.h"

namespace flockd {
namespace {

// Unless the ids are sparse, the fastest sort is to set a bit for each in a bitmap.
void sortIds(std::vector<uint32_t>& ids, size_t highest) {
  constexpr size_t kWordBits = 64;
  if (highest / kWordBits > ids.size()) {
    std::ranges::sort(ids);
    return;
  }
  std::vector<uint64_t> words(highest / kWordBits + 1);
  for (const uint32_t id : ids) words[id / kWordBits] |= uint64_t{1} << (id % kWordBits);
  auto next = ids.begin();
  for (size_t word = 0; word < words.size(); ++word) {
    for (uint64_t bits = words[word]; bits != 0; bits &= bits - 1)
      *next++ = word * kWordBits + std::countr_zero(bits);
  }
}

}  // namespace

std::vector<uint32_t> idsOfSpecies(const World& world, uint32_t species) {
  std::vector<uint32_t> ids;
  for (const Agents* table : world.tables()) {
    for (size_t row = 0; row < table->size(); ++row) {
      if (table->species[row] == species) ids.push_back(table->id[row]);
    }
  }
  if (!ids.empty()) sortIds(ids, std::ranges::max(ids));
  return ids;
}

std::vector<uint32_t> learningSpecies(const Settings& settings) {
  std::vector<uint32_t> indices;
  for (uint32_t index = 0; index < settings.species.size(); ++index) {
    if (settings.species[index].role.learns) indices.push_back(index);
  }
  return indices.empty() ? std::vector<uint32_t>{0} : indices;
}

std::vector<uint32_t> idsOfTeam(const World& world, uint32_t species) {
  std::vector<uint32_t> ids = idsOfSpecies(world, species);
  if (!ids.empty()) return ids;
  throw InputError("no_agents",
                   fmt::format("the species '{0}' has no agents at tick {1}, so there is nobody to "
                               "steer; set 'species.{0}.count'",
                               world.settings().species[species].name, world.tick()));
}

size_t featureWidthOf(const World& world, std::span<const uint32_t> species) {
  size_t width = 0;
  for (const uint32_t one : species) {
    const FeatureGroup& last = world.model()->feature_groups[one].back();
    width = std::max<size_t>(width, last.first + last.size);
  }
  return width;
}

Json describeTask(const World& world) {
  const Settings& settings = world.settings();
  const std::vector<uint32_t> learning = learningSpecies(settings);
  Json task{{"width", featureWidthOf(world, learning)},
            {"dimensions", world.space().dimensions()},
            {"episode_ticks", settings.episode_ticks}};
  for (const uint32_t species : learning) {
    Json team{{"species", settings.species[species].name}, {"ids", idsOfTeam(world, species)}};
    for (const FeatureGroup& group : world.model()->feature_groups[species])
      team["features"].push_back({nameOf(group, settings), group.first, group.first + group.size});
    task["teams"].push_back(std::move(team));
  }
  return task;
}

void checkOrders(std::span<const float> values, const AgentSelection& agents,
                 const std::string& key) {
  for (size_t i = 0; i < values.size(); ++i) {
    if (std::abs(values[i]) <= kLargestLength) continue;
    throw InputError("bad_value",
                     fmt::format("'{}' has {} for agent {}; each must be a number within 1e9 of 0",
                                 key, values[i], agents.idAt(i * agents.size() / values.size())));
  }
}

}  // namespace flockd
