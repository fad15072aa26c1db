#include "engine/sim/edit/append.h"

#include <utility>

#include "common/geometry.h"
#include "engine/sim/device/residence.h"
#include "engine/sim/edit/evictions.h"
#include "engine/sim/edit/rearrange.h"
#include "engine/sim/safety/brakes.h"
#include "engine/sim/safety/safety.h"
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
  Settings settings = state.presentSettings();
  (settings.scenery.*list).push_back(thing);
  rearrange(state, std::move(settings), {});
}

// A model's obstacles all age from one tick on, which for a new one must be the present.
void bringAgesUpToDate(Model& model, uint64_t& ticks_in_model) {
  const uint64_t ticks = std::exchange(ticks_in_model, 0);
  if (ticks == 0 || model.ticks_to_expiry == UINT64_MAX) return;
  model.ticks_to_expiry -= std::min(ticks, model.ticks_to_expiry);
  for (Obstacle& obstacle : model.settings.scenery.obstacles)
    obstacle.age += obstacle.lifetime ? ticks : 0;
}

}  // namespace

void append(WorldState& state, const Obstacle& obstacle) {
  const Footprint footprint = footprintWith(state, obstacle);
  fetchAll(state);
  // Stopping paths, formations and a show would all have to be checked or made anew.
  const bool is_simple = !brakesAreLimited(state.model->settings) && !state.model->formations &&
                         !state.model->fenced_terrain;
  if (!is_simple || state.model.use_count() != 1 || state.model->terrain.use_count() != 1 ||
      !state.model->terrain->append(obstacle.shape))
    return rearrangeWith(state, &Scenery::obstacles, obstacle);
  Model& model = *std::const_pointer_cast<Model>(state.model);  // since no other world has it
  if (obstacle.lifetime) bringAgesUpToDate(model, state.ticks_in_model);
  try {
    const std::vector<Eviction> evictions =
        planEvictions(state, widened(boundsOf(obstacle.shape), 4 * model.terrain->coat()));
    if (!evictions.empty()) requireSafe(state);
    auto routes = model.routes->haveFields()
                      ? std::make_shared<Routes>(model.settings, model.terrain.get(),
                                                 model.zones.get(), nullptr)
                      : model.routes;
    std::vector<double> free_shares = freeSharesOf(model, boundsOf(obstacle.shape));
    model.settings.scenery.obstacles.push_back(obstacle);
    model.free_shares = std::move(free_shares);
    model.routes = std::move(routes);
    model.view.routes = model.routes.get();
    evict(evictions);
  } catch (...) {
    model.terrain->undoAppend();
    throw;
  }
  state.footprint = footprint;
  model.footprint.add(obstacle);
  model.ticks_to_expiry = std::min(model.ticks_to_expiry, ticksToExpiry(obstacle));
}

void append(WorldState& state, const Food& food) {
  std::vector<Food>& list = state.things.food;
  if (list.empty()) return rearrangeWith(state, &Scenery::food, food);
  const Footprint footprint = footprintWith(state, food);
  const auto index = static_cast<uint32_t>(list.size());
  Agents& table = state.food.grid.extend();
  table.reserve(index + 1, {.depth = state.model->columns.depth});
  list.push_back(food);
  table.resize(index + 1, {.depth = state.model->columns.depth});
  table.set(index, {.id = index, .place = state.model->space.place(food.position)});
  ++state.points_revision;
  state.footprint = footprint;
}

}  // namespace flockd
