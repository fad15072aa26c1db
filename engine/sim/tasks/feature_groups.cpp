#include "engine/sim/tasks/feature_groups.h"

#include <array>

namespace flockd {
namespace {

std::vector<FeatureGroup> groupsOf(const Settings& settings, const Species& species) {
  using enum FeatureGroup::Kind;
  const uint64_t dimensions = settings.space().dimensions();
  const Observes& observes = species.role.observes;
  std::vector<FeatureGroup> groups;
  uint32_t width = 0;
  const auto add = [&](FeatureGroup::Kind kind, uint64_t size, uint32_t of_species = 0) {
    if (size > 0) groups.push_back({kind, width, static_cast<uint32_t>(size), of_species});
    width += size;
  };
  add(kPosition, dimensions);
  add(kVelocity, dimensions);
  if (species.energy_use > 0) add(kEnergy, 1);
  if (species.hasRoute() || species.role.own_goal || species.role.delivers)
    add(kGoal, dimensions + 1);
  if (observes.food) add(kFood, dimensions + 1);
  add(kRays, observes.rays);
  if (settings.field.cell_size && observes.field > 0)
    add(kField, (2 * observes.field + 1) * (2 * observes.field + 1));
  for (const uint32_t other : observes.species_indices)
    add(kNearest, observes.nearest * (2 * dimensions + 1), other);
  return groups;
}

}  // namespace

std::vector<std::vector<FeatureGroup>> featureGroupsOf(const Settings& settings) {
  std::vector<std::vector<FeatureGroup>> groups;
  for (const Species& species : settings.species) groups.push_back(groupsOf(settings, species));
  return groups;
}

std::string nameOf(const FeatureGroup& group, const Settings& settings) {
  constexpr std::array kNames{"position", "velocity", "energy", "goal",
                              "food",     "rays",     "field",  "nearest."};
  return kNames[static_cast<size_t>(group.kind)] +
         (group.kind == FeatureGroup::Kind::kNearest ? settings.species[group.species].name : "");
}

}  // namespace flockd
