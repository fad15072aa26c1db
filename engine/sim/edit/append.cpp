#include "engine/sim/edit/append.h"

#include "engine/sim/edit/evictions.h"
#include "engine/sim/edit/rearrange.h"
#include "engine/sim/safety/safety.h"
#include "engine/sim/terrain/geometry.h"
#include "engine/sim/terrain/routes.h"

namespace flockd {
namespace {

Footprint footprintWith(const Scene& scene, const auto& thing) {
  Footprint footprint = scene.footprint;
  footprint.add(thing);
  requireMemory(scene.bytesFor(footprint, scene.count()), scene.count());
  return footprint;
}

template <class T>
void rearrangeWith(Scene& scene, std::vector<T> Scenery::*list, const T& thing) {
  Settings settings = scene.settings;
  (settings.scenery.*list).push_back(thing);
  rearrange(scene, std::move(settings), {});
}

}  // namespace

void append(Scene& scene, const Obstacle& obstacle) {
  const Footprint footprint = footprintWith(scene, obstacle);
  if (scene.terrain.use_count() != 1 || !scene.terrain->append(obstacle.shape))
    return rearrangeWith(scene, &Scenery::obstacles, obstacle);
  try {
    const std::vector<Eviction> evictions =
        planEvictions(scene, widened(boundsOf(obstacle.shape), 4 * scene.terrain->coat()));
    if (!evictions.empty()) requireSafe(scene);
    auto routes = scene.routes->haveFields()
                      ? std::make_shared<Routes>(scene.settings, scene.terrain.get(), nullptr)
                      : scene.routes;
    scene.settings.scenery.obstacles.push_back(obstacle);
    scene.routes = std::move(routes);
    evict(evictions);
  } catch (...) {
    scene.terrain->undoAppend();
    throw;
  }
  scene.footprint = footprint;
  scene.has_passing_obstacles |= obstacle.lifetime.has_value();
}

void append(Scene& scene, const Food& food) {
  std::vector<Food>& list = scene.settings.scenery.food;
  if (list.empty()) return rearrangeWith(scene, &Scenery::food, food);
  const Footprint footprint = footprintWith(scene, food);
  const auto index = static_cast<uint32_t>(list.size());
  Agents& table = scene.food.crowd.extend();
  table.reserve(index + 1, {.depth = scene.columns.depth});
  list.push_back(food);
  table.resize(index + 1, {.depth = scene.columns.depth});
  table.set(index, {.id = index, .place = scene.space.place(food.position)});
  scene.footprint = footprint;
}

}  // namespace flockd
