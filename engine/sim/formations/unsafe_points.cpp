#include "engine/sim/formations/unsafe_points.h"

#include <fmt/core.h>

#include "common/error.h"
#include "engine/sim/neighbours/nearby_places.h"
#include "engine/sim/safety/brakes.h"
#include "engine/sim/safety/fence.h"
#include "engine/sim/safety/safety.h"

namespace flockd {

UnsafePoints::UnsafePoints(const Model& model, std::span<const Vec3> points)
    : is_unsafe_(points.size()),
      least_distance_(leastGapOf(model.settings)),
      min_distance_(model.settings.safety.min_distance.value_or(0)) {
  const double least_gap = least_distance_;
  NearbyPlaces kept(model.space, least_gap, points.size());
  std::vector<uint32_t> numbers;  // of those
  for (uint32_t number = 1; number <= points.size(); ++number) {
    stopIfAbandoned();
    const Vec3 point = points[number - 1];
    const Place place = model.space.place(point);
    if (!model.allows(point)) {
      is_unsafe_[number - 1] = true;
      forbidden_.push_back(number);
      continue;
    }
    if (least_gap == 0) continue;
    kept.forEachNear(place, [&](uint32_t other, Vec3 offset) {
      if (length(offset) < least_gap) is_unsafe_[number - 1] = true;
      if (length(offset) >= least_distance_) return;
      least_distance_ = length(offset);
      closest_ = number;
      closest_to_ = numbers[other];
    });
    (is_unsafe_[number - 1] ? crowded_ : numbers).push_back(number);
    if (!is_unsafe_[number - 1]) kept.add(place);
  }
}

std::vector<std::string> UnsafePoints::describe(const std::string& figure) const {
  std::vector<std::string> sentences;
  const auto note = [&](const std::vector<uint32_t>& numbers, const std::string& cause) {
    if (numbers.empty()) return;
    sentences.push_back(fmt::format("the figure '{}' cannot have {}: {}", excerpt(figure),
                                    nameAll("point", numbers), cause));
  };
  note(crowded_,
       fmt::format("closer to others than 'safety.min_distance', which is {}. Points {} and {} are "
                   "{:.4g} apart; make the figure larger",
                   min_distance_, closest_to_, closest_, least_distance_));
  note(forbidden_, "outside 'safety.geofence', or inside a no-fly zone or an obstacle");
  return sentences;
}

std::vector<std::string> describeUnsafePoints(const Model& model) {
  std::vector<std::string> sentences;
  if (!model.fence) return sentences;
  for (const auto& [name, figure] : model.settings.figures) {
    for (std::string& sentence : UnsafePoints(model, figure->points).describe(name))
      sentences.push_back(std::move(sentence));
  }
  return sentences;
}

}  // namespace flockd
