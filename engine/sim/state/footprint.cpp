// tests/e2e/test_memory.py holds these figures against the largest worlds that they allow.
#include "engine/sim/state/footprint.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/error.h"
#include "common/geometry.h"
#include "common/limits.h"
#include "engine/sim/formations/formations.h"
#include "engine/sim/safety/brakes.h"
#include "engine/sim/state/populations.h"
#include "engine/sim/terrain/routes.h"

namespace flockd {
namespace {

// The back buffer, a new table and its back buffer, each with room to grow.
constexpr uint64_t kWorkingTables = 3;
constexpr uint64_t kSortingBytes = 48;  // for each agent; measuring takes less
constexpr uint64_t kPlacingBytes = 48;  // for each agent that keeps others at a distance
constexpr uint64_t kClaimBytes = 64;    // for each agent that can arrive, or catch
constexpr uint64_t kRouteBytes = 160;   // for each agent on a route: RouteMemory, with its copies
constexpr uint64_t kTaskBytes = 256;    // for its claims, events and earnings of one tick
constexpr uint64_t kStoppingBytes =
    256;  // for each agent with limited brakes, while paths are checked
// With nearest_neighbors: for each agent, and for each of its nearest. Both may have a copy.
constexpr uint64_t kTreeBytes = 160, kNearestBytes = 9;

// With their copies in plans, in the terrain, and in a checkpoint's JSON.
constexpr uint64_t kThingBytes = 2800, kPointBytes = 500, kSolidBytes = 400, kTextCopies = 10;

thread_local MemoryPolicy memory_policy;

}  // namespace

MemoryScope::MemoryScope(MemoryPolicy policy) : outer_(std::exchange(memory_policy, policy)) {}
MemoryScope::~MemoryScope() { memory_policy = outer_; }

Footprint::Footprint(const Settings& settings) : side_(longestSide(settings.world)) {
  const Columns columns = columnsFor(settings);
  const uint64_t report_bytes = reportColumnsFor(settings).bytesPerAgent();
  agent_bytes_ = columns.bytesPerAgent();
  past_bytes_ = report_bytes * settings.sensing.delay_ticks;
  working_bytes_ = kWorkingTables * agent_bytes_ + kSortingBytes;
  if (settings.sensing.goesByReports()) working_bytes_ += 2 * report_bytes + kSortingBytes;
  const auto any_species = [&](auto holds) { return std::ranges::any_of(settings.species, holds); };
  if (settings.safety.isOn() || any_species([](const Species& one) { return one.body_radius > 0; }))
    working_bytes_ += kPlacingBytes;
  if (any_species([](const Species& one) { return one.hasRoute() || !one.chases.empty(); }))
    working_bytes_ += kClaimBytes;
  if (settings.field.cell_size ||
      any_species([](const Species& one) { return one.role.mass > 0 || one.role.own_goal; }))
    working_bytes_ += kTaskBytes;
  if (any_species([](const Species& one) { return one.hasRoute(); })) working_bytes_ += kRouteBytes;
  if (brakesAreLimited(settings)) working_bytes_ += kStoppingBytes;
  if (settings.show.isOn())  // an old plan stays until the new one is whole
    working_bytes_ += 2 * (settings.show.sequence.size() + 4) * (sizeof(Vec3) + sizeof(Light));
  const auto nearest = static_cast<uint64_t>(
      std::ranges::max(settings.species, {}, &Species::nearest_neighbors).nearest_neighbors);
  if (nearest > 0) working_bytes_ += kTreeBytes + kNearestBytes * nearest;

  const Scenery& scenery = settings.scenery;
  forEachKind(
      [&](const char* /*kind*/, const auto& things) {
        for (const auto& thing : things) {
          addThing(thing);
          if constexpr (requires { thing.shape; }) addShape(thing.shape);
        }
      },
      scenery);
  if (settings.arena) addShape(*settings.arena);
  for (const Shape& zone : settings.safety.no_fly) addShape(zone);
  fixed_bytes_ += kThingBytes * settings.zones.size();
  if (scenery.floor_plan) {
    fixed_bytes_ += kTextCopies * scenery.floor_plan->wkt.size();
    for (const Shape& wall : scenery.floor_plan->walls) addShape(wall);
  }
  if (scenery.map) {
    fixed_bytes_ += kTextCopies * scenery.map->rows.size() * scenery.map->rows.front().size() +
                    kSolidBytes * scenery.map->wall_pieces;
  }
  if (const double sight = sightOf(settings); sight > 0)
    fixed_bytes_ += Occluders::bytesFor(wallsIn(settings), settings.world, sight);
  // Old paths stay until the new ones are whole.
  fixed_bytes_ += 2 * (bytesOfPaths(settings) + bytesOfFormations(settings)) +
                  kTextCopies * settings.document_bytes;
}

void Footprint::add(const Obstacle& obstacle) {
  addThing(obstacle);
  addShape(obstacle.shape);
}

void Footprint::add(const Food& food) { addThing(food); }

void Footprint::addThing(const Thing& thing) {
  fixed_bytes_ += kThingBytes + kTextCopies * (thing.name ? thing.name->size() : 0);
  for (const NumberFormula& formula : thing.formulas)
    fixed_bytes_ += kTextCopies * (sizeof formula + formula.text.size());
}

void Footprint::addShape(const Shape& shape) {
  for (size_t i = 0; i < shape.points.size(); ++i) {
    const double edge = length(shape.points[i] - shape.points[(i + 1) % shape.points.size()]);
    fixed_bytes_ += kPointBytes + kSolidBytes * piecesOfEdge(edge, side_ / kEdgePiecesPerSide);
  }
}

uint64_t Footprint::bytesFor(uint64_t agents, uint64_t past_agents) const {
  // Checkpoints share the past, but a save that is being loaded is there as a file and as tables.
  const uint64_t past_copies = 1 + std::min(memory_policy.copies, 2);
  return fixed_bytes_ + agents * (working_bytes_ + agent_bytes_ * (1 + memory_policy.copies)) +
         std::max(agents, past_agents) * past_bytes_ * past_copies;
}

void requireMemory(uint64_t needed, uint64_t agents, uint64_t before) {
  if (needed <= before) return;
  const auto allowed =
      static_cast<uint64_t>(memory_policy.share * static_cast<double>(memoryLimit()));
  if (needed <= allowed) return;
  throw InputError::temporary(
      "limit", fmt::format("there is not enough memory: with a count of {} agents the world would "
                           "need {} MiB, and this process can give it {} MiB",
                           agents, (needed >> 20) + 1, allowed >> 20));
}

}  // namespace flockd
