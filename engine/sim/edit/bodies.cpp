#include "engine/sim/edit/bodies.h"

#include <algorithm>

#include "common/geometry.h"

namespace flockd {
namespace {

double largestRoom(const Settings& settings) {
  return roomOf(settings, *std::ranges::max_element(settings.species, {}, &Species::body_radius));
}

}  // namespace

double roomOf(const Settings& settings, const Species& species) {
  return roomOf(settings, species.body_radius);
}

double roomOf(const Settings& settings, double body_radius) {
  return std::max(body_radius, settings.safety.min_distance.value_or(0) / 2);
}

Bodies::Bodies(const WorldState& state, const Box& region, double largest_radius, size_t count)
    : Bodies(state.model->space, largest_radius + largestRoom(state.model->settings),
             presentIn(state, widened(region, largest_radius + largestRoom(state.model->settings))),
             count) {}

Bodies::Bodies(const Space& space, double reach, const std::vector<Body>& present, size_t count)
    : places_(space, reach, present.size() + count) {
  for (const Body& body : present) add(body.place, body.radius);
}

std::vector<Bodies::Body> Bodies::presentIn(const WorldState& state, const Box& region) {
  const Settings& settings = state.model->settings;
  std::vector<Body> present;
  for (const Population& population : state.populations) {
    const Agents& agents = population.grid.agents();
    const Column<float>* own = agents.find("body_radius");
    for (const uint32_t row : population.grid.rowsIn(state.model->space, region)) {
      const double radius =
          own != nullptr ? (*own)[row] : settings.species[agents.species[row]].body_radius;
      present.push_back({agents.placeOf(row), roomOf(settings, radius)});
    }
  }
  return present;
}

void Bodies::add(const Place& place, double radius) {
  places_.add(place);
  radii_.push_back(radius);
}

bool Bodies::hasRoomAt(const Place& place, double radius) const {
  bool room = true;
  places_.forEachNear(place, [&](uint32_t body, Vec3 offset) {
    room = room && length(offset) >= radius + radii_[body];
  });
  return room;
}

}  // namespace flockd
