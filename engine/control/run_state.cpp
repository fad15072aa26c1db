#include "engine/control/run_state.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/all_or_nothing.h"
#include "common/error.h"
#include "engine/scenario/scenario.h"
#include "engine/scenario/things.h"
#include "engine/sim/formations/unsafe_points.h"
#include "engine/sim/safety/lenient_scope.h"
#include "engine/sim/state/model.h"

namespace flockd {
namespace {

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

size_t lastingThingsIn(const World& world) {
  return world.settings().scenery.obstacles.size() + world.things().sources.size();
}

constexpr const char* kBrakeAtOnce =
    ". They slow down at once, harder than that limit if they must";

std::vector<std::string> describeEmptyPoints(const World& world) {
  std::vector<std::string> sentences = describeUnsafePoints(*world.model());
  for (std::string& sentence : sentences) sentence += ". Those points stay empty";
  return sentences;
}

std::vector<std::string> describeJams(const World& world) {
  constexpr size_t kMostNamed = 3;
  const std::vector<Jam> jams = world.newJams();
  if (jams.empty()) return {};
  uint64_t count = 0;
  std::string places;
  for (const Jam& jam : jams) {
    count += jam.count;
    if (&jam >= jams.data() + std::min(kMostNamed, jams.size())) continue;
    const Vec3 at = world.space().origin() + jam.front;
    places +=
        fmt::format("{}{} of the species '{}' at ({:.2f}, {:.2f}{})", places.empty() ? "" : "; ",
                    jam.count, world.settings().species[jam.species].name, at.x, at.y,
                    world.space().dimensions() == 3 ? fmt::format(", {:.2f}", at.z) : "");
  }
  return {fmt::format("{} stuck at tick {}: {}{}", count, world.tick(), places,
                      jams.size() > kMostNamed ? "; and more elsewhere" : "")};
}

}  // namespace

Run::State::State(Plan of_given, const Plan& live, uint64_t of_next_thing_id,
                  const std::function<World(Settings)>& make)
    : given(std::move(of_given)),
      bare(live.withoutScenery()),
      world(make(live.settings())),
      timeline(std::make_shared<Timeline>(*bare->timeline, world.settings().variables)),
      monitors(bare->keys, world.settings()),
      next_thing_id(of_next_thing_id) {}

Run::State::State(const State& before, std::optional<uint64_t> seed)
    : given(seed ? before.given.withSeed(*seed) : before.given),
      bare(seed ? before.beginning->bare.withSeed(*seed) : SharedPlan(given->withoutScenery())),
      beginning(before.beginning),
      world(beginning->model, seed ? *seed : seedOf(given->keys)),
      timeline(beginning->timeline),
      monitors(beginning->monitors),
      next_thing_id(beginning->next_thing_id) {}

Run::State Run::State::start(const Json& scenario, const std::function<World(Settings)>& make) {
  uint64_t next_id = 1;
  const Plan plan = Plan::read(scenario, next_id);
  State state(plan, plan, next_id, make);
  state.beginning = std::make_shared<Beginning>(
      Beginning{state.bare, state.world.model(), state.timeline, state.monitors, next_id});
  state.begin();
  return state;
}

void Run::State::begin() {
  warnings = describeStranded();
  reportFaults();
  issueTimeline();
}

void Run::State::restart(const Json& scenario) {
  replaceBy(start(scenario,
                  [&](Settings settings) { return World(std::move(settings), world.hardware()); }));
}

void Run::State::reset(std::optional<uint64_t> seed) {
  if (!beginning) {
    uint64_t next_id = 1;
    numberThings(editGivenScenery(), next_id);
    const auto model = modelOf(given->settings(), world.hardware(), world.model().get());
    beginning = std::make_shared<Beginning>(
        Beginning{SharedPlan(given->withoutScenery()),
                  model,
                  std::make_shared<Timeline>(*given->timeline, model->settings.variables),
                  {given->keys, model->settings},
                  next_id});
  }
  State fresh(*this, seed);
  fresh.begin();
  replaceBy(std::move(fresh));
}

void Run::State::replaceBy(State fresh) {
  fresh.revision += revision + 1;
  *this = std::move(fresh);
}

Plan Run::State::live() const {
  Plan plan = *bare;
  plan.scenery = world.scenery();
  return plan;
}

Scenery& Run::State::editGivenScenery() {
  beginning = nullptr;
  return given.editScenery();
}

// All that can be refused comes before the first change.
void Run::State::change(const std::vector<Edit>& edits, Origin origin, const Names& recounted) {
  Plan plan = live();
  for (const Edit& edit : edits) edit(plan);
  SharedPlan new_bare(plan.withoutScenery());
  Settings settings = std::move(plan).settings();
  const bool same_variables = settings.variables == world.settings().variables;
  auto new_timeline = new_bare->timeline == bare->timeline && same_variables
                          ? timeline
                          : std::make_shared<Timeline>(*new_bare->timeline, settings.variables);
  std::optional<Monitors> new_monitors;
  if (!same_variables || !monitors.suit(settings) ||
      memberOrNull(new_bare->keys, "monitors") != memberOrNull(bare->keys, "monitors"))
    new_monitors.emplace(new_bare->keys, settings).takeOverFrom(monitors);
  const std::vector<uint32_t> indices = speciesToRecount(world.settings(), settings, recounted);
  std::optional<SharedPlan> new_given;
  if (origin == Origin::kOutside)
    new_given.emplace(withEditsThatFit(*given, edits, *new_bare, settings.scenery));

  world.configure(std::move(settings), indices);
  faults = {};
  timeline = std::move(new_timeline);
  if (new_monitors) monitors = std::move(*new_monitors);
  if (new_given) {
    given = std::move(*new_given);
    beginning = nullptr;
  }
  bare = std::move(new_bare);
}

void Run::State::step(const Actions* actions) {
  const auto readings = monitors.check(world);
  const auto take_step = [&] {
    const size_t things = lastingThingsIn(world);
    std::vector<Event> events = world.step(actions);
    if (lastingThingsIn(world) != things) ++revision;
    warnings = describeJams(world);
    own_events.clear();
    reportFaults();
    agent_events = AgentEvents(world, std::move(events));
    const uint64_t tick = world.tick();
    raise(monitors.count(readings));
    if (world.tick() == tick) issueTimeline();  // a restart has issued its own
  };
  // A tick is whole only with its commands, and one of those may be abandoned or lack memory.
  if (monitors.wouldAct(readings) || !timeline->dueAt(world.tick() + 1).empty()) {
    allOrNothing(*this, take_step);
  } else {
    take_step();
  }
}

Json Run::State::allEvents() const {
  Json all = Json::array();
  for (const Event& event : agent_events.list()) all.push_back(agent_events.describe(event));
  for (const Json& event : own_events) all.push_back(event);
  return all;
}

void Run::State::reportFaults() {
  for (Json& event : faults.newFaults(world)) {
    warnings.push_back(event["message"]);
    own_events.push_back(std::move(event));
  }
}

void Run::State::raise(const std::vector<Monitors::Alarm>& alarms) {
  const uint64_t tick = world.tick();
  for (const Monitors::Alarm& alarm : alarms) {
    if (world.tick() != tick) return;  // a command has restarted the run
    const bool acts = !alarm.command.is_null();
    if (acts) {
      issue(alarm.command);
      own_events.back()["monitor"] = alarm.name;
    }
    // Put in last, since a restart clears the events.
    own_events.insert(own_events.end() - (acts ? 1 : 0), Json{{"event", "monitor"},
                                                              {"tick", tick},
                                                              {"monitor", alarm.name},
                                                              {"values", alarm.values}});
  }
}

void Run::State::issue(const Json& command) {
  const uint64_t tick = world.tick();
  try {
    LenientScope lenient;
    Json event = executeCommand({*this, command, Origin::kItself});
    for (const std::string& sentence : lenient.excused()) {
      warnings.push_back(fmt::format("after {} at tick {}, {}{}", toText(command["cmd"]), tick,
                                     sentence, kBrakeAtOnce));
      event["warnings"].push_back(warnings.back());
    }
    event.erase("ids");
    event.update({{"event", "command"}, {"tick", tick}, {"command", command}});
    own_events.push_back(std::move(event));
  } catch (const InputError& error) {
    if (error.isTemporary())
      throw error.within(fmt::format("the scenario's {} at tick {}", toText(command["cmd"]), tick));
    own_events.push_back({{"event", "command_failed"},
                          {"tick", tick},
                          {"command", command},
                          {"message", error.what()}});
    warnings.push_back(
        fmt::format("{} failed at tick {}: {}", toText(command["cmd"]), tick, error.what()));
  }
}

void Run::State::issueTimeline() {
  const uint64_t tick = world.tick();
  const std::vector<const Json*> due = timeline->dueAt(tick);
  if (due.empty()) return;  // the threads of a batch would contend for the count of `kept`
  const std::shared_ptr<const Timeline> kept = timeline;  // a command may replace it
  for (const Json* command : due) {
    if (world.tick() == tick) issue(*command);  // not after a restart
  }
}

std::vector<std::string> Run::State::describeStranded() const {
  std::vector<std::string> sentences = describeEmptyPoints(world);
  for (const Stranded& stranded : world.stranded()) {
    const Species& species = world.settings().species[stranded.species];
    const std::string place =
        stranded.leg < species.waypoints.size()
            ? fmt::format("waypoint {}", stranded.leg + 1)
            : fmt::format("the goal '{}'", excerpt(species.goal.value_or("")));
    sentences.push_back(
        fmt::format("{} cannot be reached by {} of the species '{}': the way is closed, or "
                    "too narrow for them",
                    place, stranded.count, species.name));
  }
  return sentences;
}

std::vector<std::string> Run::State::describeUnsafe() const {
  std::vector<std::string> sentences = describeEmptyPoints(world);
  if (const std::string unstoppable = world.describeUnstoppable(); !unstoppable.empty())
    sentences.push_back(unstoppable + kBrakeAtOnce);
  return sentences;
}

Json withPathWarnings(const Run::State& run, Json reply) {
  if (const auto sentences = run.describeStranded(); !sentences.empty())
    reply["warnings"] = sentences;
  return reply;
}

std::string hashText(const World& world) { return fmt::format("{:016x}", world.hash()); }

}  // namespace flockd
