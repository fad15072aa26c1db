#include "engine/control/run_state.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/error.h"

namespace flockd {
namespace {

const std::vector<RunCommand>& allCommands() {
  static const std::vector<RunCommand> kAll = [] {
    std::vector<RunCommand> all;
    for (const auto& part : {settingCommands(), agentCommands(), thingCommands(), monitorCommands(),
                             outsideCommands()})
      all.insert(all.end(), part.begin(), part.end());
    return all;
  }();
  return kAll;
}

std::vector<uint32_t> speciesToRecount(const Settings& before, const Settings& after,
                                       const Names& named) {
  std::vector<uint32_t> indices;
  for (uint32_t index = 0; index < after.species.size(); ++index) {
    const Species& species = after.species[index];
    const auto old = std::ranges::find(before.species, species.name, &Species::name);
    if (old == before.species.end() || old->count != species.count ||
        std::ranges::count(named, species.name) > 0)
      indices.push_back(index);
  }
  return indices;
}

const Json& listIn(const Json& keys, const char* name) {
  static const Json kNone;
  return keys.contains(name) ? keys[name] : kNone;
}

}  // namespace

Run::State::State(Plan of_given, const Plan& live, uint64_t of_next_thing_id,
                  const std::function<World(Settings)>& make)
    : given(std::move(of_given)),
      keys(live.keys),
      world(make(live.settings())),
      timeline(keys),
      monitors(keys, world.settings()),
      next_thing_id(of_next_thing_id) {}

Run::State Run::State::start(const Json& scenario, const std::function<World(Settings)>& make) {
  uint64_t next_id = 1;
  const Plan plan = Plan::read(scenario, next_id);
  State state(plan, plan, next_id, make);
  state.warnings = state.describeStranded();
  state.issueTimeline();
  return state;
}

void Run::State::restart(const Json& scenario) {
  State fresh =
      start(scenario, [&](Settings settings) { return World(std::move(settings), world.simd()); });
  fresh.revision += revision + 1;
  *this = std::move(fresh);
}

void Run::State::change(const Edit& edit, Origin origin, const Names& recounted) {
  Plan plan = live();
  edit(plan);
  Settings settings = plan.settings();
  std::optional<Timeline> new_timeline;
  if (listIn(plan.keys, "timeline") != listIn(keys, "timeline")) new_timeline.emplace(plan.keys);
  const std::vector<uint32_t> indices = speciesToRecount(world.settings(), settings, recounted);
  std::optional<Monitors> new_monitors;  // their formulas may name a species
  if (listIn(plan.keys, "monitors") != listIn(keys, "monitors") || !indices.empty() ||
      settings.species.size() != world.settings().species.size())
    new_monitors.emplace(plan.keys, settings).takeOverFrom(monitors);
  world.configure(std::move(settings), indices);
  if (new_timeline) timeline = std::move(*new_timeline);
  if (new_monitors) monitors = std::move(*new_monitors);
  keys = std::move(plan.keys);
  if (origin == Origin::kItself) return;
  try {
    Plan edited = given;
    edit(edited);
    if (edited.keys != keys || !edited.scenery.sources.empty() || !edited.scenery.goals.empty() ||
        !plan.scenery.goals.empty())
      edited.settings();
    if (new_monitors) new_monitors.emplace(edited.keys, edited.settings());
    given = std::move(edited);
  } catch (const InputError&) {
    // The edit is to something that the run added itself, and `reset` takes away.
    return;
  }
}

void Run::State::issue(const Json& command) {
  const uint64_t tick = world.tick();
  try {
    Json event = carryOut({*this, command, Origin::kItself, nullptr});
    event.erase("ids");
    event.update({{"event", "command"}, {"tick", tick}, {"command", command}});
    events.push_back(std::move(event));
  } catch (const InputError& error) {
    events.push_back({{"event", "command_failed"},
                      {"tick", tick},
                      {"command", command},
                      {"message", error.what()}});
    warnings.push_back(
        fmt::format("{} failed at tick {}: {}", toText(command["cmd"]), tick, error.what()));
  }
}

void Run::State::issueTimeline() {
  const uint64_t tick = world.tick();
  for (const Json& command : timeline.dueAt(tick)) {
    if (world.tick() == tick) issue(command);  // not after a restart
  }
}

std::vector<std::string> Run::State::describeStranded() const {
  std::vector<std::string> sentences;
  for (const Stranded& stranded : world.stranded()) {
    const Species& species = world.settings().species[stranded.species];
    const std::string place =
        stranded.leg < species.waypoints.size()
            ? fmt::format("waypoint {}", stranded.leg + 1)
            : fmt::format("the goal '{}'", excerpt(species.goal.value_or("")));
    sentences.push_back(
        fmt::format("{} cannot be reached by {} of the species '{}': the way is closed, or "
                    "narrower than path_cell_size",
                    place, stranded.count, species.name));
  }
  return sentences;
}

const std::vector<CommandSpec>& runCommands() {
  static const std::vector<CommandSpec> kSpecs = [] {
    std::vector<CommandSpec> specs;
    for (const RunCommand& command : allCommands()) specs.push_back(command.spec);
    return specs;
  }();
  return kSpecs;
}

Json carryOut(const Request& request) {
  const CommandSpec& spec = checkCommand(runCommands(), request.command);
  return allCommands()[&spec - runCommands().data()].carry_out(request);
}

Json withPathWarnings(const Run::State& run, Json reply) {
  if (const auto sentences = run.describeStranded(); !sentences.empty())
    reply["warnings"] = sentences;
  return reply;
}

std::string hashText(const World& world) { return fmt::format("{:016x}", world.hash()); }

}  // namespace flockd
