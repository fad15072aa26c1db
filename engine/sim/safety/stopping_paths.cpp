#include "engine/sim/safety/stopping_paths.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/sim/safety/fence.h"
#include "engine/sim/safety/safety.h"

namespace flockd {
namespace {

constexpr int kMostPieces = 8;

bool isWithinSpeedLimits(const Settings& settings, const Agent& agent) {
  constexpr double kRounding = 1.0001;
  const double top = settings.species[agent.species].max_speed * settings.highestSpeedFactor();
  return length(agent.velocity) <= kRounding * top &&
         std::abs(agent.velocity.z) <=
             kRounding * settings.safety.max_climb_rate.value_or(INFINITY);
}

bool stopsBeforeBarriers(const Model& model, const Brakes& brakes, const Agent& agent) {
  const Vec3 path = brakes.stoppingPath(agent.velocity.as<double>());
  return path == Vec3{} ||
         (length(path) <= 1.001 * brakes.longestPath() &&
          !barrierAcross(*model.fence, model.terrain.get(), model.space.point(agent.place), path));
}

// Each is added as a point first, so that nobody takes the room of one who comes later.
void addAtRest(StoppingPaths& paths, const Agents& agents) {
  for (size_t row = 0; row < agents.size(); ++row)
    paths.add({.id = agents.id[row], .place = agents.placeOf(row)});
}

std::vector<uint32_t> slowEach(const Model& model, StoppingPaths& paths, Agents& agents) {
  const Brakes brakes(model.settings);
  std::vector<uint32_t> slowed;
  for (size_t row = 0; row < agents.size(); ++row) {
    stopIfAbandoned();
    Agent agent = agents.get(row);
    const auto is_safe = [&] {
      return isWithinSpeedLimits(model.settings, agent) &&
             (length(agent.velocity) <= brakes.kick() ||
              (stopsBeforeBarriers(model, brakes, agent) && paths.leaveRoomFor(agent)));
    };
    while (!is_safe())
      agent.velocity = length(agent.velocity) > 1e-15F ? agent.velocity * 0.8F + Vec3f{} : Vec3f{};
    if (agent.velocity != agents.velocityOf(row)) slowed.push_back(agent.id);
    agents.set(row, agent);
    if (length(agent.velocity) > brakes.kick()) paths.add(agent);
  }
  return slowed;
}

}  // namespace

StoppingPaths::StoppingPaths(const Model& model, double top_speed, size_t count)
    : space_(model.space),
      brakes_(model.settings),
      least_gap_(leastGapOf(model.settings)),
      piece_(std::max(2 * least_gap_, brakes_.lengthOfPath(top_speed) / kMostPieces)),
      pieces_(space_, least_gap_ + piece_ + 2 * length(space_.quantum()), 2 * count) {}

StoppingPaths StoppingPaths::around(const WorldState& state, const Box& region, double top_speed,
                                    size_t count) {
  const Model& model = *state.model;
  top_speed = std::max(top_speed, topSpeedIn(state));
  const Box near = widened(
      region, leastGapOf(model.settings) + 2 * Brakes(model.settings).lengthOfPath(top_speed));
  std::vector<Agent> present;
  for (const Population& population : state.populations) {
    for (const uint32_t row : population.grid.rowsIn(model.space, near))
      present.push_back(population.grid.agents().get(row));
  }
  StoppingPaths paths(model, top_speed, present.size() + count);
  for (const Agent& agent : present) paths.add(agent);
  return paths;
}

// Calls visit(place) with the middle of each piece.
void StoppingPaths::forEachPiece(const Path& path, auto visit) const {
  const int pieces =
      static_cast<int>(std::clamp<double>(std::ceil(length(path.way) / piece_), 1, kMostPieces));
  for (int piece = 0; piece < pieces; ++piece)
    visit(space_.place(space_.point(path.start) + path.way * ((piece + 0.5) / pieces)));
}

void StoppingPaths::add(const Agent& agent) {
  if (least_gap_ == 0) return;
  paths_.push_back({agent.id, agent.place, brakes_.stoppingPath(agent.velocity.as<double>())});
  forEachPiece(paths_.back(), [&](const Place& place) {
    pieces_.add(place);
    path_of_piece_.push_back(paths_.size() - 1);
  });
}

bool StoppingPaths::leaveRoomFor(const Agent& agent) const {
  if (least_gap_ == 0) return true;
  const Path own{agent.id, agent.place, brakes_.stoppingPath(agent.velocity.as<double>())};
  bool room = true;
  forEachPiece(own, [&](const Place& place) {
    if (!room) return;
    pieces_.forEachNear(place, [&](uint32_t piece, Vec3 /*offset*/) {
      const Path& other = paths_[path_of_piece_[piece]];
      room = room && (other.id == own.id ||
                      length(gapBetweenPaths(own.way, space_.offset(own.start, other.start),
                                             other.way)) >= least_gap_);
    });
  });
  return room;
}

std::vector<uint32_t> slowToSafeSpeeds(const Model& model, StoppingPaths& paths, Agents& agents) {
  addAtRest(paths, agents);
  return slowEach(model, paths, agents);
}

void slowToSafeSpeeds(WorldState& state) {
  if (!brakesAreLimited(state.model->settings) || topSpeedIn(state) == 0) return;
  StoppingPaths paths(*state.model, topSpeedIn(state), state.count());
  for (const Population& population : state.populations) addAtRest(paths, population.grid.agents());
  for (Population& population : state.populations)
    slowEach(*state.model, paths, population.grid.edit());
}

std::string describeUnstoppable(const WorldState& state) {
  const Model& model = *state.model;
  if (!brakesAreLimited(model.settings) || model.show) return {};
  const Brakes brakes(model.settings);
  const StoppingPaths paths = StoppingPaths::around(state, {{}, model.space.size()}, 0, 0);
  std::vector<uint32_t> too_fast, at_barriers, at_others;
  for (const Population& population : state.populations) {
    for (size_t row = 0; row < population.grid.size(); ++row) {
      stopIfAbandoned();
      const Agent agent = population.grid.agents().get(row);
      if (!isWithinSpeedLimits(model.settings, agent)) too_fast.push_back(agent.id);
      if (!stopsBeforeBarriers(model, brakes, agent)) at_barriers.push_back(agent.id);
      if (!paths.leaveRoomFor(agent)) at_others.push_back(agent.id);
    }
  }
  Names faults;
  const auto note = [&](const std::vector<uint32_t>& ids, const char* what) {
    if (!ids.empty()) faults.push_back(nameAll("agent", ids) + " could not " + what);
  };
  note(too_fast, "slow down to 'max_speed' and 'safety.max_climb_rate' at once");
  note(at_barriers, "stop before the geofence, a wall, a no-fly zone or an obstacle");
  note(at_others, "stop 'safety.min_distance' clear of the others' stopping paths");
  if (faults.empty()) return {};
  return fmt::format("within 'sensing.max_acceleration', {}", fmt::join(faults, "; "));
}

}  // namespace flockd
