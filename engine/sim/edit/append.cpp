#include "engine/sim/edit/append.h"

#include "engine/sim/edit/evictions.h"
#include "engine/sim/edit/rearrange.h"
#include "engine/sim/safety/safety.h"
#include "engine/sim/terrain/geometry.h"
#include "engine/sim/terrain/routes.h"

namespace flockd {
namespace {

Footprint footprintWith(const WorldState& state, const auto& thing) {
  Footprint footprint = state.footprint;
  footprint.add(thing);
  requireMemory(state.bytesFor(footprint, state.count()), state.count());
  return footprint;
}

template <class T>
void rearrangeWith(WorldState& state, std::vector<T> Scenery::*list, const T& thing) {
  Settings settings = state.settings;
  (settings.scenery.*list).push_back(thing);
  rearrange(state, std::move(settings), {});
}

}  // namespace

void append(WorldState& state, const Obstacle& obstacle) {
  const Footprint footprint = footprintWith(state, obstacle);
  if (state.terrain.use_count() != 1 || !state.terrain->append(obstacle.shape))
    return rearrangeWith(state, &Scenery::obstacles, obstacle);
  try {
    const std::vector<Eviction> evictions =
        planEvictions(state, widened(boundsOf(obstacle.shape), 4 * state.terrain->coat()));
    if (!evictions.empty()) requireSafe(state);
    auto routes = state.routes->haveFields()
                      ? std::make_shared<Routes>(state.settings, state.terrain.get(), nullptr)
                      : state.routes;
    state.settings.scenery.obstacles.push_back(obstacle);
    state.routes = std::move(routes);
    evict(evictions);
  } catch (...) {
    state.terrain->undoAppend();
    throw;
  }
  state.footprint = footprint;
  state.has_passing_obstacles |= obstacle.lifetime.has_value();
}

void append(WorldState& state, const Food& food) {
  std::vector<Food>& list = state.settings.scenery.food;
  if (list.empty()) return rearrangeWith(state, &Scenery::food, food);
  const Footprint footprint = footprintWith(state, food);
  const auto index = static_cast<uint32_t>(list.size());
  Agents& table = state.food.grid.extend();
  table.reserve(index + 1, {.depth = state.columns.depth});
  list.push_back(food);
  table.resize(index + 1, {.depth = state.columns.depth});
  table.set(index, {.id = index, .place = state.space.place(food.position)});
  state.footprint = footprint;
}

}  // namespace flockd
