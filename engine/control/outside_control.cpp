// The commands that let a program steer chosen agents, and see what they see.
#include <fmt/core.h>

#include <algorithm>

#include "common/all_or_nothing.h"
#include "common/error.h"
#include "engine/control/learners.h"
#include "engine/control/picture.h"
#include "engine/control/run_state.h"
#include "engine/scenario/values.h"
#include "engine/sim/actions/actions.h"
#include "engine/sim/execution/abandon.h"
#include "engine/sim/tasks/features.h"

namespace flockd {
namespace {

constexpr size_t kUsualNeighbours = 4, kMostFeatures = 100'000;
constexpr int kUsualPictureSize = 512, kLargestPictureSize = 2048;
constexpr size_t kMostObservedRows = 10'000'000, kMostRowBytes = 32;
constexpr size_t kFewRows =
    100'000;  // so many take little memory, and little time even on one spot

template <class T>
std::span<const T> viewOf(const Json& binary, const std::string& key) {
  const auto& bytes = binary.get_binary();
  if (bytes.size() % sizeof(T) != 0) {
    throw InputError("bad_value", fmt::format("'{}' has {} bytes, and each value takes {}", key,
                                              bytes.size(), sizeof(T)));
  }
  return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
}

template <class T>
Json toBinary(std::span<const T> values) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(values.data());
  return Json::binary(std::vector(bytes, bytes + values.size_bytes()));
}

// Binary values are read in place, and a list is copied into `listed`. An agent that was removed is
// no error, since a caller learns of a catch only from the reply.
std::span<const uint32_t> idsIn(const Json& value, const World& world,
                                std::vector<uint32_t>& listed) {
  if (!value.is_binary()) {
    checkValue({.type = Field::Type::kIds}, value, "ids");
    value.get_to(listed);
  }
  const std::span<const uint32_t> ids = value.is_binary() ? viewOf<uint32_t>(value, "ids") : listed;
  if (!ids.empty() && std::ranges::max(ids) >= world.progress().next_id) {
    throw InputError("unknown_agent",
                     fmt::format("no agent has had the id {}", std::ranges::max(ids)));
  }
  return ids;
}

std::span<const float> vectorsIn(const Json& value, const std::string& key, int dimensions,
                                 std::vector<float>& listed) {
  if (value.is_binary()) return viewOf<float>(value, key);
  checkValue({.type = Field::Type::kPoints}, value, key);
  for (const Json& vector : value) {
    const Vec3f read = readVector(vector, dimensions, key).as<float>();
    for (int axis = 0; axis < dimensions; ++axis) listed.push_back(read[axis]);
  }
  return listed;
}

Actions actionsIn(const Json& command, std::span<const uint32_t> ids,
                  const AgentSelection& selection, int dimensions, std::vector<float>& listed) {
  const bool sets_velocity = command.contains("velocities"), adds = command.value("add", false);
  if (sets_velocity == command.contains("accelerations"))
    throw InputError("missing_key", "act takes either 'accelerations' or 'velocities'");
  if (sets_velocity && adds) throw InputError("bad_value", "'add' goes with 'accelerations' only");
  const std::string key = sets_velocity ? "velocities" : "accelerations";
  const std::span<const float> values = vectorsIn(command[key], key, dimensions, listed);
  if (values.size() != ids.size() * dimensions) {
    throw InputError("bad_value",
                     fmt::format("'{}' must have {} numbers for each of {} agents, not {} in all",
                                 key, dimensions, ids.size(), values.size()));
  }
  checkOrders(values, selection, key);
  using enum Actions::Kind;
  return {selection, sets_velocity ? kVelocity : adds ? kAddedAcceleration : kAcceleration, values};
}

// What a command wants of each agent: so many neighbours, or so many features of a task.
struct Wanted {
  Wanted(const Json& command, const World& world, const AgentSelection& selection)
      : neighbours(command.value("neighbors", kUsualNeighbours)),
        features(command.value("features", size_t{0})),
        rows_each(features > 0 ? 1 + features * sizeof(float) / kMostRowBytes : 1 + neighbours) {
    if (features > 0 && world.hardware().device != nullptr)
      throw InputError("bad_value", "'features' needs --device cpu");
    const size_t rows = selection.size() * rows_each;
    if (rows > kMostObservedRows) {
      throw InputError("limit",
                       fmt::format("a reply may have at most {} rows of observations; ask "
                                   "for fewer agents or '{}'",
                                   kMostObservedRows, features > 0 ? "features" : "neighbors"));
    }
    if (rows > kFewRows) world.requireMemoryFor(world.count(), rows * kMostRowBytes);
  }

  size_t neighbours, features, rows_each;
};

Json observations(const World& world, const AgentSelection& selection, const Wanted& wanted) {
  Json reply;
  if (wanted.features > 0) {
    const size_t count = selection.size() * wanted.features;
    std::vector<uint8_t> values(count * sizeof(float));
    std::vector<Standing> standings(selection.size());
    world.observe(selection,
                  {wanted.features, {reinterpret_cast<float*>(values.data()), count}, standings});
    reply["shape"] = {selection.size(), wanted.features};
    reply["observations"] = Json::binary(std::move(values));
    reply["standings"] = toBinary<Standing>(standings);
    return reply;
  }
  Observations seen = world.observe(selection, wanted.neighbours);
  reply["shape"] = {selection.size(), 1 + wanted.neighbours, 2 * world.space().dimensions() + 1};
  reply["observations"] = Json::binary(std::move(seen.rows));
  reply["neighbor_ids"] = Json::binary(std::move(seen.neighbor_ids));
  return reply;
}

Json observeAgents(const Request& request) {
  const Json& command = request.command;
  const World& world = request.run.world;
  if (command.contains("ids") == command.contains("species"))
    throw InputError("missing_key", "observe takes either 'ids' or 'species'");
  std::vector<uint32_t> listed;
  if (command.contains("species"))
    listed = idsOfSpecies(world, world.settings().speciesNamed(command["species"]));
  const std::span<const uint32_t> ids =
      command.contains("ids") ? idsIn(command["ids"], world, listed) : listed;
  const AgentSelection selection(ids);
  Json reply = observations(world, selection, Wanted(command, world, selection));
  reply["ids"] = toBinary(ids);
  return reply;
}

Json actOnAgents(const Request& request) {
  Run::State& run = request.run;
  std::vector<uint32_t> listed_ids;
  std::vector<float> listed_vectors;
  const std::span<const uint32_t> ids = idsIn(request.command["ids"], run.world, listed_ids);
  const AgentSelection selection(ids);
  const Wanted wanted(request.command, run.world, selection);
  Actions actions =
      actionsIn(request.command, ids, selection, run.world.space().dimensions(), listed_vectors);
  std::vector<float> rewards(wanted.features > 0 ? ids.size() : 0);
  actions.rewards = rewards;
  const auto observe = [&] {
    Json reply = observations(run.world, selection, wanted);
    if (wanted.features > 0) reply["rewards"] = toBinary<float>(rewards);
    reply["events"] = run.allEvents();
    return reply;
  };
  if (std::max(run.world.count(), selection.size()) * wanted.rows_each > kFewRows) {
    return allOrNothing(run, [&] {
      run.step(&actions);
      return observe();
    });
  }
  run.step(&actions);
  const AbandonScope to_the_end(nullptr);
  return observe();
}

Json drawWorld(const Request& request) {
  Picture picture = pictureOf(request.run.world, request.command.value("size", kUsualPictureSize));
  Json reply;
  reply["shape"] = {picture.height, picture.width, 3};
  reply["pixels"] = Json::binary(std::move(picture.pixels));
  return reply;
}

}  // namespace

std::vector<CommandSpec> outsideCommands() {
  using enum Field::Type;
  const Field neighbours{"neighbors",
                         kInteger,
                         "The number of nearest neighbours that each agent observes; 4 by default.",
                         "agents",
                         0,
                         Observations::kMostNeighbours};
  const Field features{
      "features",
      kInteger,
      "Each agent observes this many features of a learning task, instead of its neighbours.",
      {},
      1,
      kMostFeatures};
  Field ids{"ids", kAny, "The ids of the agents: a list, or binary uint32."};
  const Field some_ids = ids;
  ids.required = true;
  return {
      {.name = "act",
       .meaning = "Steers the chosen agents for one tick, takes that step, and returns their new "
                  "observations. The run is left paused.",
       .arguments = {ids,
                     {"accelerations", kAny,
                      "One for each agent: a list of vectors, or binary float32.", "length/time^2"},
                     {"velocities", kAny, "One for each agent, instead of accelerations.",
                      "length/time"},
                     {"add", kBoolean,
                      "If true, the accelerations are added to the agents' own steering."},
                     neighbours,
                     features},
       .gives = "observations (binary float32), shape, neighbor_ids (binary uint32), events; with "
                "features, standings and rewards",
       .changes_world = true,
       .takes_step = true,
       .may_have_large_reply = true,
       .handler = actOnAgents},
      {.name = "observe",
       .meaning = "Returns the state of the chosen agents, and their nearest neighbours as they "
                  "perceive them.",
       .arguments = {some_ids,
                     {"species", kText, "Selects all agents of this species, instead of ids."},
                     neighbours,
                     features},
       .gives = "observations (binary float32), shape, neighbor_ids and ids (binary uint32); with "
                "features, standings",
       .open_to_watchers = true,
       .may_have_large_reply = true,
       .handler = observeAgents},
      {.name = "task",
       .meaning = "Reports which agents learn, and which features they observe.",
       .gives = "teams (each with species, ids and features), width, dimensions, episode_ticks",
       .open_to_watchers = true,
       .may_have_large_reply = true,
       .handler = [](const Request& request) { return describeTask(request.run.world); }},
      {.name = "picture",
       .meaning = "Draws the world from above, with no window.",
       .arguments = {{"size", kInteger, "The length of the longer side; 512 by default.", "pixels",
                      16, kLargestPictureSize}},
       .gives = "pixels (binary: red, green and blue bytes, from the top row), shape",
       .open_to_watchers = true,
       .may_have_large_reply = true,
       .handler = drawWorld},
  };
}

}  // namespace flockd
