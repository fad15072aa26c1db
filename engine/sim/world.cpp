#include "engine/sim/world.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "common/error.h"
#include "engine/sim/device/residence.h"
#include "engine/sim/edit/admit.h"
#include "engine/sim/edit/append.h"
#include "engine/sim/edit/placement.h"
#include "engine/sim/edit/rearrange.h"
#include "engine/sim/execution/random_streams.h"
#include "engine/sim/formations/slots.h"
#include "engine/sim/measure/inspect.h"
#include "engine/sim/measure/measure.h"
#include "engine/sim/safety/stopping_paths.h"
#include "engine/sim/sensing/sensing.h"
#include "engine/sim/state/id_order.h"
#include "engine/sim/state/prefetch.h"
#include "engine/sim/step.h"
#include "engine/sim/tasks/features.h"
#include "engine/sim/terrain/routes.h"
#include "engine/sim/wayfinding/stuck.h"

namespace flockd {
namespace {

InputError noSuchAgent(uint32_t id) {
  return {"unknown_agent", "no agent has the id " + std::to_string(id)};
}

std::unique_ptr<WorldState> stateOf(const std::shared_ptr<const Model>& model) {
  return std::make_unique<WorldState>(model, model->settings.seed);
}

WorldState& readyToSearch(WorldState& state) {
  fetchAll(state);
  state.sort();
  gatherReports(state);
  return state;
}

}  // namespace

World::World(Settings settings, Hardware hardware)
    : state_(stateOf(modelOf(std::move(settings), hardware))) {
  placeAll();
}

World::World(std::shared_ptr<const Model> model, uint64_t seed)
    : state_(std::make_unique<WorldState>(std::move(model), seed)) {
  placeAll();
}

void World::placeAll() {
  for (uint32_t species = 0; species < state_->model->settings.species.size(); ++species) {
    spawn({.species = species,
           .count = state_->model->settings.species[species].count,
           .starts_world = true});
  }
  slowToSafeSpeeds(*state_);
  if (count() <= Batch::kCapacity) state_->sort();  // so that not even the first step allocates
}

World::World(Settings settings, const Agents& agents, Progress progress, Hardware hardware)
    : World(std::move(settings), agents, {}, std::move(progress), hardware) {
  requireFreePlaces(*state_);
}

World::World(Settings settings, const Agents& agents, Past past, Progress progress,
             Hardware hardware)
    : state_(stateOf(modelOf(std::move(settings), hardware, nullptr, agents.size()))) {
  progress.next_id = std::min(progress.next_id, kMostIds);
  progress.caught.resize(state_->model->settings.species.size());
  progress.arrived.resize(state_->model->settings.species.size());
  progress.interventions.resize(state_->model->settings.species.size());
  checkRouteMemory(progress.routes);
  state_->progress = std::move(progress);
  admit(*state_, agents, std::move(past));
}

World::World(const World& other) {
  keepTurns(*other.state_);
  state_ = std::make_unique<WorldState>(*other.state_);
}

World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

std::vector<Event> World::step(const Actions* actions) {
  flockd::step(*state_, actions);
  return std::move(state_->events);
}

void World::configure(Settings settings, const std::vector<uint32_t>& recounted) {
  rearrange(*state_, std::move(settings), recounted);
}

void World::add(const Obstacle& obstacle) {
  keepTurns(*state_);
  append(*state_, obstacle);
}

void World::add(const Food& food) { append(*state_, food); }

void World::requireMemoryFor(uint64_t agents, uint64_t extra_bytes) const {
  state_->requireMemoryFor(agents, extra_bytes);
}

uint32_t World::spawn(const Spawn& spawn) {
  state_->requireMemoryFor(count() + spawn.count);
  const Agents agents = placeAgents(*state_, spawn);
  state_->add(agents);
  return std::exchange(state_->progress.next_id, state_->progress.next_id + agents.size());
}

void World::remove(std::vector<uint32_t> ids) {
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  fetchAll(*state_);
  std::vector<bool> found(ids.size());
  for (const Agents* table : tables()) {
    for (const uint32_t id : table->id) {
      const auto at = std::ranges::lower_bound(ids, id);
      if (at != ids.end() && *at == id) found[at - ids.begin()] = true;
    }
  }
  const auto missing = std::find(found.begin(), found.end(), false);
  if (missing != found.end()) throw noSuchAgent(ids[missing - found.begin()]);
  state_->eraseIf([&](const Agents& table, size_t row) {
    return std::ranges::binary_search(ids, table.id[row]);
  });
}

const Progress& World::progress() const { return state_->progress; }
const Past& World::past() const { return state_->past; }
size_t World::count() const { return state_->count(); }
const Settings& World::settings() const { return state_->model->settings; }
const std::shared_ptr<const Model>& World::model() const { return state_->model; }
uint64_t World::seed() const { return state_->seed; }
Scenery World::scenery() const { return state_->presentScenery(); }
const ChangingThings& World::things() const { return state_->things; }
Simd World::simd() const { return state_->model->simd; }
Hardware World::hardware() const { return state_->model->hardware(); }

Measurement World::measure(Passes passes) const { return flockd::measure(*state_, passes); }

const Tallies& World::tallies() const {
  tallyTurns(*state_);
  return state_->progress.tallies;
}

std::vector<const Agents*> World::tables() const {
  std::vector<const Agents*> tables;
  for (const Population& population : state_->populations)
    tables.push_back(&population.grid.agents());
  if (!state_->device || state_->device->count() == 0) return tables;
  for (const Agents& table : state_->device->copies()) tables.push_back(&table);
  return tables;
}

std::vector<uint64_t> World::countIn(const Region& region) const {
  sendToDevice(*state_);
  return state_->device->countIn(*state_->model, region);
}

Agents World::sample(const Region& region, std::span<const uint64_t> limits) const {
  keepTurns(*state_);
  sendToDevice(*state_);
  return state_->device->sample(region, limits);
}

Agents World::agents() const {
  const std::vector<const Agents*> sources = tables();
  const std::vector<uint32_t> ranks = ranksById(sources);
  Agents all;
  for (const Agents* table : sources) all.append(*table);
  forEachColumn(
      [&](auto, auto& column) {
        std::remove_reference_t<decltype(column)> ordered(column.size());
        for (size_t row = 0; row < column.size(); ++row) ordered[ranks[row]] = column[row];
        column = std::move(ordered);
      },
      all);
  return all;
}

// Each agent's hash holds its id, so their sum is as good as a hash in id order, and needs no sort.
uint64_t World::hash() const {
  std::atomic<uint64_t> total = state_->device ? state_->device->hash() : 0;
  for (const Population& population : state_->populations) {
    const Agents* table = &population.grid.agents();
    inParallel(table->size(), 16384, [&](size_t begin, size_t end) {
      uint64_t sum = 0;
      for (size_t row = begin; row < end; ++row) {
        const Agent agent = table->get(row);
        uint64_t hash = XXH3_64bits(&agent, sizeof agent);
        for (const NamedColumn& column : table->named) hash = hashWith(hash, column.values[row]);
        sum += hash;
      }
      total += sum;
    });
  }
  return total;
}

Inspection World::inspect(uint32_t id) const {
  WorldState& state = readyToSearch(*state_);
  findNearestNeighbours(state, /*lists_all=*/true);
  findQuickestPaths(state);
  findLooseFigures(state);
  for (uint32_t population = 0; population < state.populations.size(); ++population) {
    const Column<uint32_t>& ids = state.populations[population].grid.agents().id;
    const auto found = std::ranges::find(ids, id);
    if (found != ids.end()) return flockd::inspect(state, population, found - ids.begin());
  }
  throw noSuchAgent(id);
}

Observations World::observe(const AgentSelection& selection, size_t neighbours) const {
  return flockd::observe(readyToSearch(*state_), selection, neighbours);
}

void World::observe(const AgentSelection& selection, const FeatureRows& rows) const {
  observeFeatures(readyToSearch(*state_), selection, rows);
}

const CoverField& World::field() const { return state_->field; }
void World::forgetTurns() { dropTurnsInBuffers(*state_); }
void World::prefetch(int depth) const { flockd::prefetch(*state_, depth); }

std::vector<Stranded> World::stranded() const {
  if (state_->device) return {};  // it has no routes
  std::map<std::pair<uint32_t, uint32_t>, uint64_t> counts;
  for (const Agents* table : tables()) {
    for (size_t row = 0; row < table->waypoint.size() && state_->model->terrainOfPaths() != nullptr;
         ++row) {
      const uint32_t species = table->species[row], passed = table->waypoint[row];
      const Routes::Route& route = state_->model->routes->of(species);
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

std::string World::describeUnstoppable() const { return flockd::describeUnstoppable(*state_); }

const Faults& World::faults() const { return state_->faults; }
std::vector<Jam> World::newJams() const { return flockd::newJams(*state_); }

Vec3 World::randomFreePoint(uint32_t key) const {
  Random random = randomFor(seed(), Purpose::kFood, tick(), key);
  Vec3 point;
  for (int axis = 0; axis < 3; ++axis) point[axis] = random.uniform(0, settings().world[axis]);
  if (!state_->model->terrain) return point;
  const std::optional<Place> place = state_->model->terrain->freePlaceNear(point);
  if (!place) throw InputError("no_room", "the obstacles leave no free room");
  return space().point(*place);
}

}  // namespace flockd
