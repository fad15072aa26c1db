#pragma once

#include <memory>
#include <string>
#include <vector>

#include "common/json_fwd.h"
#include "engine/control/agent_events.h"
#include "engine/sim/world.h"

namespace flockd {

// All that is needed to go on with a run.
struct Checkpoint {
  uint64_t tick = 0;
  std::string run;  // JSON text: the scenario, the scenery and the counters
  Agents agents;    // in any order
  Past past;
  RouteMemory routes = {};
};

// A world and its scenario, driven by JSON commands. The daemon and the lab both use it.
// Where a method throws, nothing has changed. Each gives up as AbandonScope says.
class Run {
 public:
  explicit Run(const Json& scenario, Hardware hardware = {});

  // Starts from these agents in place of those that `count` would place.
  Run(const Json& scenario, const Agents& agents, uint64_t tick, Hardware hardware = {});

  // Throws InputError if it does not hold together.
  explicit Run(const Checkpoint& checkpoint, Hardware hardware = {});

  Run(const Run& other);

  // A copy of another run's agents and counters, with the scenarios of `described`, which is
  // as Checkpoint::run. No species is brought to its count. Throws InputError.
  Run(const Run& other, Json described);

  Run(Run&& other) noexcept;
  Run& operator=(Run&& other) noexcept;
  ~Run();

  // Applies one of runCommands(), and gives its reply without "ok" and "tick". Throws InputError.
  Json apply(const Json& command);

  // Steps the world, then issues the monitors' commands and the timeline's for the new tick.
  // Throws InputError if a source or one of those commands needs more memory than there is.
  void step(const Actions* actions = nullptr);

  // As the command, without reading one.
  void reset(uint64_t seed);

  // As World::forgetTurns, unless a monitor may need them.
  void forgetTurns();

  // As World::prefetch, with one depth before those.
  void prefetch(int depth) const;

  // What happened in the last step: a list of objects, each with "event" and "tick".
  Json events() const;

  // Those of them that are catches, arrivals and collisions, and those from monitors and the
  // timeline.
  const AgentEvents& agentEvents() const;
  const std::vector<Json>& ownEvents() const;

  // What the user should be told of the start, or of the last step.
  const std::vector<std::string>& warnings() const;

  const World& world() const;

  // Only the keys that were set, as they are now.
  Json scenario() const;

  // Grows whenever the reply to `get` changes, but for food and attractors.
  uint64_t revision() const;

  // The world's hash, as 16 hexadecimal digits.
  std::string stateHash() const;

  Checkpoint checkpoint() const;

  // Goes on from a checkpoint instead. Throws InputError.
  void restore(const Checkpoint& checkpoint);

  struct State;

 private:
  std::unique_ptr<State> state_;
};

}  // namespace flockd
