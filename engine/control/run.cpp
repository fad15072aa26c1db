#include "engine/control/run.h"

#include <algorithm>

#include "common/error.h"
#include "engine/control/run_state.h"
#include "engine/scenario/spreads.h"
#include "engine/sim/state/populations.h"
#include "engine/sim/state/prefetch.h"

namespace flockd {
namespace {

// A run never changes these by itself, so a checkpoint has them only in its given scenario.
constexpr std::array kFixedKeys{"map", "floor_plan"};

Json toJson(const Tallies& tallies) {
  Json lines = Json::object();
  for (const auto& [name, line] : tallies.lines)
    lines[name] = {line.forward, line.backward, line.net, line.first_time, line.last_time};
  return {{"dt_set_at", {tallies.dt_set_at_tick, tallies.dt_set_at_time}},
          {"lines", lines},
          {"arrivals", tallies.arrivals},
          {"covered_cells", tallies.covered_cells},
          {"turn_rates", tallies.turn_rates}};
}

Tallies readTallies(const Json& stored) {
  Tallies tallies{stored.at("dt_set_at").at(0), stored.at("dt_set_at").at(1)};
  for (const auto& [name, line] : stored.at("lines").items())
    tallies.lines[name] = {line.at(0), line.at(1), line.at(2), line.at(3), line.at(4)};
  stored.at("arrivals").get_to(tallies.arrivals);
  tallies.covered_cells = stored.value("covered_cells", tallies.covered_cells);
  tallies.turn_rates = stored.value("turn_rates", tallies.turn_rates);
  return tallies;
}

Run::State stateDescribed(Json& run, const std::function<World(Settings)>& make) {
  uint64_t next_thing_id = run.at("next_thing_id");
  Plan given = Plan::read(run.at("given"), next_thing_id);
  given.settings();
  for (const char* key : kFixedKeys) {
    if (run["given"].contains(key)) run.at("live")[key] = run["given"][key];
  }
  const Plan live = Plan::read(run.at("live"), next_thing_id);
  return {std::move(given), live, next_thing_id, make};
}

Run::State resumed(const Checkpoint& checkpoint, Hardware hardware) {
  Json run = parseJson(checkpoint.run, kMaxWrittenJsonDepth);
  try {
    Progress progress{checkpoint.tick, run.at("next_agent_id"), run.at("caught"),
                      run.at("arrived")};
    progress.routes = checkpoint.routes;
    for (const Json& counts : run["interventions"])
      progress.interventions.push_back({counts.at(0), counts.at(1)});
    if (run.contains("tallies")) progress.tallies = readTallies(run["tallies"]);
    Run::State state = stateDescribed(run, [&](Settings settings) {
      return World(std::move(settings), checkpoint.agents, checkpoint.past, progress, hardware);
    });
    state.monitors.resume(run["monitors_held"]);
    state.warnings = state.describeUnsafe();
    return state;
  } catch (const Json::exception& error) {
    throw InputError("bad_checkpoint",
                     std::string("the checkpoint does not describe a run: ") + error.what());
  }
}

}  // namespace

Run::Run(const Json& scenario, Hardware hardware)
    : state_(std::make_unique<State>(State::start(
          scenario, [&](Settings settings) { return World(std::move(settings), hardware); }))) {}

Run::Run(const Json& scenario, const Agents& agents, uint64_t tick, Hardware hardware) {
  const uint64_t next_id = agents.size() == 0 ? 0 : uint64_t{std::ranges::max(agents.id)} + 1;
  Json widened = scenario;
  allowOwnValues(widened, agents);
  state_ = std::make_unique<State>(State::start(widened, [&](Settings settings) {
    return World(std::move(settings), agents, {tick, next_id}, hardware);
  }));
}

Run::Run(const Checkpoint& checkpoint, Hardware hardware)
    : state_(std::make_unique<State>(resumed(checkpoint, hardware))) {}

Run::Run(const Run& other) : state_(std::make_unique<State>(*other.state_)) {}

Run::Run(const Run& other, Json described)
    : state_(std::make_unique<State>(stateDescribed(described, [&](Settings settings) {
        World world(other.world());
        world.configure(std::move(settings));
        return world;
      }))) {
  state_->monitors.takeOverFrom(other.state_->monitors);
}

Run::Run(Run&& other) noexcept = default;
Run& Run::operator=(Run&& other) noexcept = default;
Run::~Run() = default;

Json Run::apply(const Json& command) {
  return executeCommand({*state_, command, Origin::kOutside});
}

void Run::step(const Actions* actions) { state_->step(actions); }
void Run::reset(uint64_t seed) { state_->reset(seed); }

void Run::forgetTurns() {
  if (state_->monitors.empty()) state_->world.forgetTurns();
}

void Run::prefetch(int depth) const {
  depth == 0 ? prefetchBytes(state_.get(), sizeof(State)) : state_->world.prefetch(depth - 1);
}

void Run::restore(const Checkpoint& checkpoint) {
  State restored = resumed(checkpoint, world().hardware());
  restored.revision = revision() + 1;
  *state_ = std::move(restored);
}

Json Run::events() const { return state_->allEvents(); }
const AgentEvents& Run::agentEvents() const { return state_->agent_events; }
const std::vector<Json>& Run::ownEvents() const { return state_->own_events; }
const std::vector<std::string>& Run::warnings() const { return state_->warnings; }
const World& Run::world() const { return state_->world; }
Json Run::scenario() const { return state_->live().scenario(false); }
uint64_t Run::revision() const { return state_->revision; }
std::string Run::stateHash() const { return hashText(state_->world); }

Checkpoint Run::checkpoint() const {
  const Progress& progress = state_->world.progress();
  Json live = state_->live().scenario(true);
  for (const char* key : kFixedKeys) live.erase(key);
  Json run{{"given", state_->given->scenario(true)},
           {"live", std::move(live)},
           {"monitors_held", state_->monitors.held()},
           {"next_thing_id", state_->next_thing_id},
           {"next_agent_id", progress.next_id},
           {"caught", progress.caught},
           {"arrived", progress.arrived},
           {"tallies", toJson(world().tallies())}};
  for (const auto& [corrections, overloads] : progress.interventions)
    run["interventions"].push_back({corrections, overloads});
  Checkpoint checkpoint{.tick = progress.tick, .run = toText(run), .past = state_->world.past()};
  checkpoint.routes = progress.routes;
  checkpoint.agents.reserve(world().count(), columnsFor(world().settings()));
  for (const Agents* table : state_->world.tables()) checkpoint.agents.append(*table);
  return checkpoint;
}

}  // namespace flockd
