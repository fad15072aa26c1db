#include "engine/sim/measure/measure.h"

#include <algorithm>

namespace flockd {
namespace {

void countAgents(Groups& groups) {
  const Scene& scene = groups.scene;
  for (const Population& population : scene.populations) {
    const Agents& agents = population.crowd.agents();
    if (groups.by_species) {
      for (const uint32_t species : agents.species) ++groups.metrics[species].count;
    } else {
      groups.metrics[0].count += static_cast<double>(agents.size());
    }
  }
  for (uint32_t species = 0; species < scene.settings.species.size(); ++species) {
    Metrics& metrics = groups.metrics[groups.of(species)];
    metrics.caught += static_cast<double>(scene.progress.caught[species]);
    metrics.arrived += static_cast<double>(scene.progress.arrived[species]);
    const Interventions& interventions = scene.progress.interventions[species];
    metrics.safety_corrections += static_cast<double>(interventions.corrections);
    metrics.safety_overloads += static_cast<double>(interventions.overloads);
  }
}

std::vector<Metrics> measureGroups(const Scene& scene, bool by_species, Passes passes) {
  Groups groups{scene, by_species};
  groups.metrics.resize(by_species ? scene.settings.species.size() : 1);
  countAgents(groups);
  if (passes.motion) measureMotion(groups);
  if (passes.neighbors) measureNeighbours(groups);
  return std::move(groups.metrics);
}

}  // namespace

Measurement measure(const Scene& scene, Passes passes) {
  Measurement measurement{measureGroups(scene, false, passes).front()};
  if (!passes.each_species) return measurement;
  const std::vector<Species>& species = scene.settings.species;
  std::vector<Metrics> each =
      species.size() == 1 ? std::vector{measurement.world} : measureGroups(scene, true, passes);
  for (size_t i = 0; i < species.size(); ++i) {
    measurement.species[species[i].name] = std::move(each[i]);
  }
  return measurement;
}

std::vector<Slice> slicesOf(const Scene& scene, size_t longest) {
  std::vector<Slice> slices;
  for (uint32_t population = 0; population < scene.populations.size(); ++population) {
    const size_t size = scene.populations[population].crowd.size();
    for (size_t begin = 0; begin < size; begin += longest) {
      slices.push_back({population, begin, std::min(size, begin + longest)});
    }
  }
  return slices;
}

}  // namespace flockd
