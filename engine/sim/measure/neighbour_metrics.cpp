// Neighbour counts, distances and clusters.
//
// Clusters need no locks. Each agent first points at its lowest-numbered neighbour, which leaves a
// few trees in every flock. A second pass finds the bridges between trees, and those few are
// joined on one thread.
#include <algorithm>
#include <numbers>

#include "common/geometry.h"
#include "engine/sim/measure/gauges.h"
#include "engine/sim/measure/isolated_agents.h"
#include "engine/sim/measure/measure.h"
#include "engine/sim/measure/survey.h"

namespace flockd {
namespace {

// Calls work(batch, index of its slice) on the arena's threads.
void forEachSlice(const WorldState& state, const std::vector<Slice>& slices, auto work) {
  inParallel(slices.size(), 1, [&](size_t first, size_t last) {
    for (size_t index = first; index < last; ++index) {
      Batch batch(state, slices[index].population);
      batch.select(slices[index].begin, slices[index].end);
      work(batch, index);
    }
  });
}

// A label is never above its agent's number, so one ascending sweep reaches every root.
void pointAtRoots(Column<uint32_t>& labels) {
  for (uint32_t& label : labels) label = labels[label];
}

void joinTrees(Column<uint32_t>& labels, Bridge bridge) {
  const auto root = [&](uint32_t agent) {
    while (labels[agent] != agent) agent = labels[agent] = labels[labels[agent]];
    return agent;
  };
  const uint32_t one = root(bridge.first), other = root(bridge.second);
  labels[std::max(one, other)] = std::min(one, other);
}

// Ends with each agent labelled by the lowest number in its cluster.
Survey takeSurvey(const Groups& groups) {
  const WorldState& state = groups.state;
  Survey survey{groups.by_species, {0}};
  for (const Population& population : state.populations) {
    survey.first_number.push_back(survey.first_number.back() + population.grid.size());
  }
  survey.neighbors.resize(survey.first_number.back());
  survey.nearest.resize(survey.first_number.back());
  survey.label.resize(survey.first_number.back());

  const std::vector<Slice> slices = slicesOf(state, Batch::kCapacity);
  forEachSlice(state, slices, [&](Batch& batch, size_t /*slice*/) { surveyBatch(batch, survey); });
  pointAtRoots(survey.label);

  std::vector<std::vector<Bridge>> bridges(slices.size());
  forEachSlice(state, slices,
               [&](Batch& batch, size_t slice) { findBridges(batch, survey, bridges[slice]); });
  for (const std::vector<Bridge>& of_slice : bridges) {
    for (const Bridge& bridge : of_slice) joinTrees(survey.label, bridge);
  }
  pointAtRoots(survey.label);
  return survey;
}

// How often each whole number occurs.
class Frequencies {
 public:
  void add(uint32_t value) {
    if (value >= times_.size()) times_.resize(value + 1);
    ++times_[value];
  }

  Metrics::Histogram histogram() const {
    Metrics::Histogram histogram;
    for (uint32_t value = 0; value < times_.size(); ++value) {
      if (times_[value] > 0) histogram.emplace_hint(histogram.end(), value, times_[value]);
    }
    return histogram;
  }

 private:
  std::vector<uint32_t> times_;
};

std::vector<SpeciesTotals> totalsBySpecies(const Groups& groups) {
  const WorldState& state = groups.state;
  if (state.device) return state.device->totalsBySpecies(groups);
  const Survey survey = takeSurvey(groups);
  std::vector<SpeciesTotals> totals(state.model->settings.species.size());
  std::vector<Frequencies> neighbor_counts(totals.size()), cluster_sizes(totals.size());
  const double scale = Distances::scaleFor(state.model->view.diagonal);
  const auto add_nearest = [&totals, scale, lists = groups.lists_each_agent](uint32_t species,
                                                                             float distance) {
    totals[species].nearest.add(distance, scale);
    if (lists) totals[species].each_nearest.push_back(distance);
  };
  measureIsolatedAgents(groups, survey, add_nearest);
  std::vector<uint32_t> members(survey.label.size());
  // Downwards, so that a root comes after the rest of its cluster.
  size_t number = members.size();
  for (size_t population = state.populations.size(); population-- > 0;) {
    const Column<uint32_t>& species = state.populations[population].grid.agents().species;
    for (size_t i = species.size(); i-- > 0;) {
      --number;
      neighbor_counts[species[i]].add(survey.neighbors[number]);
      if (survey.nearest[number] < INFINITY) add_nearest(species[i], survey.nearest[number]);
      ++members[survey.label[number]];
      if (survey.label[number] == number) cluster_sizes[species[i]].add(members[number]);
    }
  }
  for (size_t i = 0; i < totals.size(); ++i) {
    totals[i].neighbor_counts = neighbor_counts[i].histogram();
    totals[i].cluster_sizes = cluster_sizes[i].histogram();
  }
  return totals;
}

void addUp(Metrics::Histogram& total, const Metrics::Histogram& part) {
  for (const auto& [value, times] : part) total[value] += times;
}

void readHistograms(Metrics& metrics) {
  double neighbors = 0;
  for (const auto& [count, agents] : metrics.neighbor_counts) neighbors += 1.0 * count * agents;
  if (metrics.count > 0) metrics.mean_neighbors = neighbors / metrics.count;
  for (const auto& [size, clusters] : metrics.cluster_sizes) {
    metrics.clusters += clusters;
    metrics.largest_cluster = size;
  }
}

}  // namespace

void measureNeighbours(Groups& groups) {
  const WorldState& state = groups.state;
  const std::vector<SpeciesTotals> totals = totalsBySpecies(groups);
  const double scale = Distances::scaleFor(state.model->view.diagonal);
  std::vector<Distances> nearest(groups.metrics.size());
  for (uint32_t species = 0; species < totals.size(); ++species) {
    const SpeciesTotals& total = totals[species];
    Metrics& metrics = groups.metrics[groups.of(species)];
    addUp(metrics.neighbor_counts, total.neighbor_counts);
    addUp(metrics.cluster_sizes, total.cluster_sizes);
    const double room = sizeOf(ballAt({}, state.model->settings.species[species].perception_radius),
                               state.model->space.dimensions());
    if (room > 0 && !total.neighbor_counts.empty()) {
      const uint32_t most = total.neighbor_counts.rbegin()->first + 1;
      metrics.peak_density = std::max(metrics.peak_density, most / room);
    }
    if (metrics.count < 2) continue;
    Distances& distances = nearest[groups.of(species)];
    distances += total.nearest;
    std::ranges::copy(total.each_nearest, std::back_inserter(metrics.nearest_distances));
    metrics.min_distance = distances.least;
    metrics.mean_nearest_distance = static_cast<double>(distances.units) / scale / metrics.count;
  }
  std::ranges::for_each(groups.metrics, readHistograms);
}

}  // namespace flockd
