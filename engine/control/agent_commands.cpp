// The commands that add, remove or look at agents.
#include <numeric>

#include "common/error.h"
#include "common/geometry.h"
#include "engine/control/measuring.h"
#include "engine/control/run_state.h"
#include "engine/scenario/values.h"
#include "engine/scenario/variables.h"

namespace flockd {
namespace {

using enum Field::Type;

constexpr double kMostAtOnce = 1e7;

uint64_t spawnCount(const Json& command) { return command.value("count", uint64_t{1}); }

Json spawnAgents(const Request& request) {
  const Json& command = request.command;
  World& world = request.run.world;
  const Space space = world.space();
  Spawn spawn{.count = spawnCount(command)};
  if (command.contains("species"))
    spawn.species = world.settings().speciesNamed(command["species"]);
  if (command.contains("velocity"))
    spawn.velocity = readVector(command["velocity"], space.dimensions(), "velocity");
  if (command.contains("region")) {
    if (command.contains("position"))
      throw InputError("bad_value", "spawn takes either 'position' or 'region'");
    const Json region =
        valueWithNumbers(command["region"], {.type = kShape}, world.settings().variables, "region");
    spawn.region = readShape(region, space, "region");
  } else if (command.contains("position")) {
    spawn.region =
        ballAt(readPosition(command["position"], space, "position"), command.value("radius", 0.0));
    requireInside(space, spawn.region->center, "position");
  }
  constexpr uint64_t kReplyBytesPerId = 64;  // as JSON, and as text that grows
  world.requireMemoryFor(world.count() + spawn.count, kReplyBytesPerId * spawn.count);
  // The reply first, since nothing may fail once they are added.
  Json::array_t ids(spawn.count);
  std::iota(ids.begin(), ids.end(), world.progress().next_id);
  Json reply;
  reply["ids"] = std::move(ids);
  world.spawn(spawn);
  return reply;
}

Json removeAgents(const Request& request) {
  request.run.world.remove(request.command["ids"]);
  return Json::object();
}

Json measureAgents(const Request& request) {
  Json reply = metricsReply(request.run.world, request.command);
  reply["state_hash"] = hashText(request.run.world);
  return reply;
}

Json inspectAgent(const Request& request) {
  const World& world = request.run.world;
  const int dimensions = world.space().dimensions();
  const Inspection inspection = world.inspect(request.command["agent_id"]);
  const Agent& agent = inspection.agent;
  const Species& species = world.settings().species[agent.species];
  Json reply{{"agent_id", agent.id},
             {"species", species.name},
             {"position", positionToJson(world.space().point(agent.place), world.space())},
             {"velocity", toJson(agent.velocity.as<double>(), dimensions)},
             {"energy", species.energy_use > 0 ? Json(agent.energy) : Json()},
             {"own", inspection.named},
             {"fov", species.fov},
             {"radii", {{"perception", species.perception_radius}}},
             {"neighbors", inspection.neighbor_ids},
             {"forces", Json::object()}};
  if (factsOf(species.law).reads("separation_radius")) {
    reply["radii"].update({{"separation", species.separation_radius},
                           {"alignment", species.alignment_radius},
                           {"cohesion", species.cohesion_radius}});
  }
  for (const auto& [name, parts] : inspection.sums)
    reply["sums"][name] = parts.size() == 1 ? Json(parts[0]) : Json(parts);
  if (species.nearest_neighbors > 0) {
    reply["radii"].erase("cohesion");
    if (factsOf(species.law).accelerates) reply["radii"].erase("alignment");
  }
  for (const auto& [rule, force] : inspection.forces)
    reply["forces"][rule] = toJson(force, dimensions);
  return reply;
}

}  // namespace

std::vector<CommandSpec> agentCommands() {
  return {
      {.name = "spawn",
       .meaning = "Adds agents. The key count does not change, so reset removes them again.",
       .arguments =
           {{"count", kInteger, "The number of agents; 1 by default.", "agents", 0, kMostAtOnce},
            {"species", kText, "The first species by default."},
            {"position", kPoint, "By default, a random place in the species' start shape."},
            {"radius", kNumber, "Scatters the agents within this distance of the position.",
             "length", 0, kLargestLength},
            {"velocity", kPoint, "By default, a random heading at start_speed.", "length/time",
             -kLargestLength / 2, kLargestLength / 2},
            {"region", kShape,
             "Scatters the agents over this shape, instead of around a position."}},
       .gives = "ids",
       .changes_world = true,
       .agents_added = spawnCount,
       .handler = spawnAgents},
      {.name = "remove",
       .meaning = "Removes agents. If any id is unknown, none is removed.",
       .arguments =
           {{.name = "ids", .type = kIds, .meaning = "The ids of the agents.", .required = true}},
       .changes_world = true,
       .handler = removeAgents},
      {.name = "metrics",
       .meaning = "Measures the flock.",
       .arguments = metricsArguments(),
       .gives = "state_hash, metrics, species, histograms",
       .open_to_watchers = true,
       .scheduling = Scheduling::kMeasuring,
       .handler = measureAgents},
      {.name = "inspect",
       .meaning = "Returns one agent's state, its neighbours, and the force of each rule.",
       .arguments = {{.name = "agent_id",
                      .type = kInteger,
                      .meaning = "The id of the agent.",
                      .min = 0,
                      .max = UINT32_MAX,
                      .required = true}},
       .gives = "species, position, velocity, energy, own (values, by key), fov, radii, neighbors "
                "(ids), "
                "forces (by rule)",
       .open_to_watchers = true,
       .handler = inspectAgent},
  };
}

}  // namespace flockd
