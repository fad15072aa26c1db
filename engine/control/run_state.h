#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/control/agent_events.h"
#include "engine/control/command.h"
#include "engine/control/formula_faults.h"
#include "engine/control/monitors.h"
#include "engine/control/plan_edits.h"
#include "engine/control/run.h"
#include "engine/control/shared_plan.h"
#include "engine/control/timeline.h"

// The inside of a Run, for the files that implement its commands.
namespace flockd {

// What a run does to itself is undone by `reset`. What is done from outside stays.
enum class Origin { kOutside, kItself };

struct Run::State {
  // `make` gives the world for the live plan's settings.
  State(Plan of_given, const Plan& live, uint64_t of_next_thing_id,
        const std::function<World(Settings)>& make);

  // What follows from the given plan. It is kept so that `reset` reads and derives nothing.
  struct Beginning {
    SharedPlan bare;  // but for the seed
    std::shared_ptr<const Model> model;
    std::shared_ptr<const Timeline> timeline;
    Monitors monitors;
    uint64_t next_thing_id;
  };
  State(const State& before, std::optional<uint64_t> seed);  // from its beginning

  // A new run from tick 0.
  static State start(const Json& scenario, const std::function<World(Settings)>& make);
  void restart(const Json& scenario);
  void reset(std::optional<uint64_t> seed);
  void replaceBy(State fresh);
  void begin();

  Plan live() const;
  Scenery& editGivenScenery();

  // Edits the live plan, and from outside the given one too, as far as that can take it. Species
  // that are new or whose `count` changes are brought to it, and so are those in `recounted`.
  void change(const std::vector<Edit>& edits, Origin origin, const Names& recounted = {});

  // As Run::step, perhaps with actions from outside.
  void step(const Actions* actions);
  Json allEvents() const;

  // Issues a command of the run's own. If it is wrong, that is an event and a warning.
  void issue(const Json& command);
  void issueTimeline();

  // Makes an event of each alarm, and issues its command.
  void raise(const std::vector<Monitors::Alarm>& alarms);

  // Makes an event and a warning of each new fault of a formula.
  void reportFaults();

  // A sentence for each goal or waypoint that some agents have no path to, and for the points of
  // figures that must stay empty.
  std::vector<std::string> describeStranded() const;

  // Those on points, and one on the agents that cannot stop in time, as in a save of model 1.
  std::vector<std::string> describeUnsafe() const;

  SharedPlan given;  // what `reset` starts from
  SharedPlan bare;   // the live plan without its scenery, which the world holds
  std::shared_ptr<const Beginning> beginning;  // null if it has not been made since `given` changed
  World world;
  std::shared_ptr<const Timeline> timeline;
  Monitors monitors;
  FaultReporter faults;
  uint64_t next_thing_id;
  uint64_t revision = 0;
  AgentEvents agent_events;      // of the last step
  std::vector<Json> own_events;  // likewise
  std::vector<std::string> warnings;
};

struct Request {
  Run::State& run;
  const Json& command;  // it has passed checkCommand()
  Origin origin;
};

std::vector<CommandSpec> agentCommands();
std::vector<CommandSpec> drawingCommands();
std::vector<CommandSpec> gestureCommands();
std::vector<CommandSpec> monitorCommands();
std::vector<CommandSpec> outsideCommands();
std::vector<CommandSpec> settingCommands();
std::vector<CommandSpec> thingCommands();

Json executeCommand(const Request& request);

// Whether setting this key starts the run again.
bool keyRestartsRun(std::string_view key);

// A reply, with "warnings" if a path is now cut.
Json withPathWarnings(const Run::State& run, Json reply = Json::object());

std::string hashText(const World& world);

}  // namespace flockd
