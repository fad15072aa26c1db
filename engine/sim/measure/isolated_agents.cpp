// Loners look in ever wider circles. A wide circle crosses many rows, so while loners are many,
// those that they look for are sorted again into rows as high as the circle.
#include "engine/sim/measure/isolated_agents.h"

#include <map>

namespace flockd {
namespace {

constexpr size_t kMostOthersEach = 12;   // with more for each loner, sorting them again is a loss
constexpr double kMostRowsAcross = 2.5;  // of a radius, in rows that are searched as they are

// The radius grows until a circle should hold two others, judging by the share that held one.
double growthFor(double share, int dimensions) {
  constexpr double kMostRoom = 64;
  const double room = std::clamp(2 / std::max(share, 1 / kMostRoom), 4.0, kMostRoom);
  double growth = 1;
  while (growth * growth * (dimensions == 3 ? growth : 1) < room) growth *= 1.1;
  return growth;
}

class Lookout {
 public:
  Lookout(const Groups& groups, uint32_t population)
      : groups_(groups), scene_(groups.scene), population_(population) {}

  void measure(const float* surveyed, std::vector<Distances>& distances) {
    const Profile& profile = scene_.populations[population_].profile;
    const Crowd& crowd = scene_.populations[population_].crowd;
    keepLoners(crowd.agents(), [&](size_t row) {
      return surveyed[row] == INFINITY &&
             groups_.metrics[groups_.of(crowd.agents().species[row])].count > 1;
    });
    const double diagonal = length(scene_.space.size());
    double radius = std::max<double>(profile.traits.perception_radius.largest, diagonal * 1e-6);
    for (size_t sought = crowd.size(); loners_.size() > 0;) {
      const double found = 1 - static_cast<double>(loners_.size()) / static_cast<double>(sought);
      radius *= growthFor(found, scene_.space.dimensions());
      sought = loners_.size();
      const std::vector<float> nearest = nearestWithin(radius);
      keepLoners(loners_.agents(), [&](size_t row) {
        if (nearest[row] > radius && radius < diagonal) return true;
        distances[loners_.agents().species[row]].add(nearest[row]);
        return false;
      });
    }
  }

 private:
  void keepLoners(const Agents& from, auto is_lonely) {
    std::vector<uint32_t> rows;
    for (uint32_t row = 0; row < from.size(); ++row) {
      if (is_lonely(row)) rows.push_back(row);
    }
    Crowd kept;
    kept.edit().resize(rows.size(), {.depth = scene_.columns.depth});
    kept.edit().copyRows(from, rows);
    loners_ = std::move(kept);
  }

  std::vector<float> nearestWithin(double radius) {
    const RowLayout layout(scene_.space, radius);
    loners_.findRows(layout);
    loners_.sort(layout, scene_.simd);
    std::vector<float> nearest(loners_.size(), INFINITY);
    for (uint32_t other = 0; other < scene_.populations.size(); ++other) {
      if (groups_.by_species && other != population_) continue;
      search(crowdToSearch(other, radius), radius, nearest);
    }
    return nearest;
  }

  const Crowd& crowdToSearch(uint32_t population, double radius) {
    const auto& [profile, crowd] = scene_.populations[population];
    auto& [coarse, height] = coarse_[population];
    if (radius > kMostRowsAcross * std::max(height, profile.reach) &&
        crowd.size() <= kMostOthersEach * loners_.size()) {
      if (height == 0) coarse.edit() = crowd.agents();
      height = radius;
      const RowLayout layout(scene_.space, height);
      coarse.findRows(layout);
      coarse.sort(layout, scene_.simd);
    }
    return height > 0 ? coarse : crowd;
  }

  void search(const Crowd& observed, double radius, std::vector<float>& nearest) const {
    inParallel(loners_.size(), Batch::kCapacity, [&](size_t begin, size_t end) {
      Batch batch(scene_, population_, loners_);
      Batch::Values<float> found{};
      for (batch.first = begin; batch.first < end; batch.first += batch.size) {
        batch.size = std::min(Batch::kCapacity, end - batch.first);
        std::copy_n(&nearest[batch.first], batch.size, found.begin());
        findNearestOthers(batch, observed, radius, groups_.by_species, found);
        std::copy_n(found.begin(), batch.size, &nearest[batch.first]);
      }
    });
  }

  const Groups& groups_;
  const Scene& scene_;
  uint32_t population_;
  Crowd loners_;
  std::map<uint32_t, std::pair<Crowd, double>> coarse_;  // a population's copy, and its row height
};

}  // namespace

std::vector<Distances> measureLoners(const Groups& groups, const Survey& survey) {
  std::vector<Distances> distances(groups.scene.settings.species.size());
  for (uint32_t population = 0; population < groups.scene.populations.size(); ++population) {
    Lookout(groups, population)
        .measure(survey.nearest.data() + survey.first_number[population], distances);
  }
  return distances;
}

}  // namespace flockd
