#include "engine/sim/world.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <atomic>
#include <numeric>
#include <utility>

#include "common/error.h"
#include "engine/sim/edit/admit.h"
#include "engine/sim/edit/append.h"
#include "engine/sim/edit/placement.h"
#include "engine/sim/edit/rearrange.h"
#include "engine/sim/execution/random_streams.h"
#include "engine/sim/measure/inspect.h"
#include "engine/sim/measure/measure.h"
#include "engine/sim/sensing/sensing.h"
#include "engine/sim/step.h"
#include "engine/sim/terrain/routes.h"

namespace flockd {
namespace {

InputError noSuchAgent(uint32_t id) {
  return {"unknown_agent", "no agent has the id " + std::to_string(id)};
}

std::unique_ptr<Scene> sceneFor(Settings settings, Simd ceiling, uint64_t agents) {
  return std::make_unique<Scene>(std::move(settings), availableSimd(ceiling), agents);
}

}  // namespace

World::World(Settings settings, Simd ceiling) {
  uint64_t count = 0;
  for (const Species& species : settings.species) count += species.count;
  scene_ = sceneFor(std::move(settings), ceiling, count);
  for (uint32_t species = 0; species < scene_->settings.species.size(); ++species) {
    spawn({.species = species, .count = scene_->settings.species[species].count});
  }
}

World::World(Settings settings, const Agents& agents, Progress progress, Simd ceiling)
    : World(std::move(settings), agents, {}, std::move(progress), ceiling) {
  requireFreePlaces(*scene_);
}

World::World(Settings settings, const Agents& agents, Past past, Progress progress, Simd ceiling)
    : scene_(sceneFor(std::move(settings), ceiling, agents.size())) {
  progress.next_id = std::min(progress.next_id, kMostIds);
  progress.caught.resize(scene_->settings.species.size());
  progress.arrived.resize(scene_->settings.species.size());
  progress.interventions.resize(scene_->settings.species.size());
  scene_->progress = std::move(progress);
  admit(*scene_, agents, std::move(past));
}

World::World(const World& other) : scene_(std::make_unique<Scene>(*other.scene_)) {}
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

std::vector<Event> World::step(const Orders* orders) {
  flockd::step(*scene_, orders);
  return std::move(scene_->events);
}

void World::configure(Settings settings, const std::vector<uint32_t>& recounted) {
  rearrange(*scene_, std::move(settings), recounted);
}

void World::add(const Obstacle& obstacle) { append(*scene_, obstacle); }
void World::add(const Food& food) { append(*scene_, food); }

void World::requireMemoryFor(uint64_t agents, uint64_t extra_bytes) const {
  scene_->requireMemoryFor(agents, extra_bytes);
}

uint32_t World::spawn(const Spawn& spawn) {
  scene_->requireMemoryFor(count() + spawn.count);
  const Agents agents = placeAgents(*scene_, spawn);
  scene_->add(agents);
  return std::exchange(scene_->progress.next_id, scene_->progress.next_id + agents.size());
}

void World::remove(std::vector<uint32_t> ids) {
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  std::vector<bool> found(ids.size());
  for (const Agents* table : tables()) {
    for (const uint32_t id : table->id) {
      const auto at = std::ranges::lower_bound(ids, id);
      if (at != ids.end() && *at == id) found[at - ids.begin()] = true;
    }
  }
  const auto missing = std::find(found.begin(), found.end(), false);
  if (missing != found.end()) throw noSuchAgent(ids[missing - found.begin()]);
  scene_->eraseIf([&](const Agents& table, size_t row) {
    return std::ranges::binary_search(ids, table.id[row]);
  });
}

const Progress& World::progress() const { return scene_->progress; }
const Past& World::past() const { return scene_->past; }
size_t World::count() const { return scene_->count(); }
const Settings& World::settings() const { return scene_->settings; }
Simd World::simd() const { return scene_->simd; }

Measurement World::measure(Passes passes) const {
  scene_->sort();
  return flockd::measure(*scene_, passes);
}

std::vector<const Agents*> World::tables() const {
  std::vector<const Agents*> tables;
  for (const Population& population : scene_->populations)
    tables.push_back(&population.crowd.agents());
  return tables;
}

Agents World::agents() const {
  Agents all;
  for (const Agents* table : tables()) all.append(*table);
  if (all.size() == 0) return all;
  // Ids are mostly dense, and then a table of them is the sort.
  std::vector<uint32_t> order;
  const auto [low, high] = std::ranges::minmax(all.id);
  if (high - low < 4 * all.size()) {
    order.assign(size_t{high} - low + 1, UINT32_MAX);
    for (uint32_t row = 0; row < all.size(); ++row) order[all.id[row] - low] = row;
    std::erase(order, UINT32_MAX);
  } else {
    order.resize(all.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](uint32_t row) { return all.id[row]; });
  }
  forEachColumn(
      [&](auto, auto& column) {
        std::remove_reference_t<decltype(column)> ordered(column.size());
        for (size_t row = 0; row < column.size(); ++row) ordered[row] = column[order[row]];
        column = std::move(ordered);
      },
      all);
  return all;
}

// Each agent's hash holds its id, so their sum is as good as a hash in id order, and needs no sort.
uint64_t World::hash() const {
  std::atomic<uint64_t> total = 0;
  for (const Agents* table : tables()) {
    inParallel(table->size(), 16384, [&](size_t begin, size_t end) {
      uint64_t sum = 0;
      for (size_t row = begin; row < end; ++row) {
        const Agent agent = table->get(row);
        sum += XXH3_64bits(&agent, sizeof agent);
      }
      total += sum;
    });
  }
  return total;
}

Inspection World::inspect(uint32_t id) const {
  Scene& scene = *scene_;
  scene.sort();
  gatherReports(scene);
  for (uint32_t population = 0; population < scene.populations.size(); ++population) {
    const Column<uint32_t>& ids = scene.populations[population].crowd.agents().id;
    const auto found = std::ranges::find(ids, id);
    if (found != ids.end()) return flockd::inspect(scene, population, found - ids.begin());
  }
  throw noSuchAgent(id);
}

Observations World::observe(const Roster& roster, size_t neighbours) const {
  scene_->sort();
  gatherReports(*scene_);
  return flockd::observe(*scene_, roster, neighbours);
}

std::vector<Stranded> World::stranded() const {
  std::map<std::pair<uint32_t, uint32_t>, uint64_t> counts;
  for (const Agents* table : tables()) {
    for (size_t row = 0; row < table->waypoint.size() && scene_->terrain; ++row) {
      const uint32_t species = table->species[row], passed = table->waypoint[row];
      const Routes::Route& route = scene_->routes->of(species);
      for (uint32_t leg = passed; leg < route.size(); ++leg) {
        if (route[leg]->reachableFrom(table->placeOf(row))) continue;
        ++counts[{species, leg}];
        break;
      }
    }
  }
  std::vector<Stranded> stranded;
  for (const auto& [where, count] : counts) stranded.push_back({where.first, where.second, count});
  return stranded;
}

Vec3 World::randomFreePoint(uint32_t key) const {
  Random random = randomFor(settings().seed, Purpose::kFood, tick(), key);
  Vec3 point;
  for (int axis = 0; axis < 3; ++axis) point[axis] = random.uniform(0, settings().world[axis]);
  if (!scene_->terrain) return point;
  const std::optional<Place> place = scene_->terrain->freePlaceNear(point);
  if (!place) throw InputError("no_room", "the obstacles leave no free room");
  return space().point(*place);
}

}  // namespace flockd
