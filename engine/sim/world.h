#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/sim/actions/actions.h"
#include "engine/sim/device/hardware.h"
#include "engine/sim/device/sieve.h"
#include "engine/sim/measure/metrics.h"
#include "engine/sim/settings.h"
#include "engine/sim/state/agents.h"
#include "engine/sim/state/records.h"

namespace flockd {

class CoverField;
struct FeatureRows;
struct Model;
struct WorldState;

// Equal inputs give equal bits within one model version. engine/control/model_changes.cpp lists
// what each has changed.
constexpr int kModelVersion = 2;

// The simulation. One thread at a time may use a world, its const methods included.
// Where a method throws, nothing has changed. Each gives up as AbandonScope says.
class World {
 public:
  // Places each species' `count` at random.
  explicit World(Settings settings, Hardware hardware = {});
  // Likewise, from a model that other worlds may share. See modelOf() and model().
  World(std::shared_ptr<const Model> model, uint64_t seed);
  // With agents that a user has placed, which must be safe and clear of all that is solid.
  World(Settings settings, const Agents& agents, Progress progress, Hardware hardware = {});
  // As another world was. It takes whatever a world can come to hold.
  World(Settings settings, const Agents& agents, Past past, Progress progress, Hardware hardware);
  World(const World& other);
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();

  // Makes one tick, and gives its catches, arrivals and collisions.
  std::vector<Event> step(const Actions* actions = nullptr);

  // The size of the world stays. Each species in `recounted` is brought to its `count`.
  void configure(Settings settings, const std::vector<uint32_t>& recounted = {});

  // As configure() with one thing more, but quick however many there are.
  void add(const Obstacle& obstacle);
  void add(const Food& food);

  // Throws InputError unless there is memory for so many agents in all, and some bytes beside them.
  void requireMemoryFor(uint64_t agents, uint64_t extra_bytes) const;

  // Gives the first of the new ids, which are consecutive.
  uint32_t spawn(const Spawn& spawn);
  void remove(std::vector<uint32_t> ids);

  uint64_t tick() const { return progress().tick; }
  const Progress& progress() const;
  const Tallies& tallies() const;  // those of progress(), with the turn rates filled in
  size_t count() const;
  const std::shared_ptr<const Model>& model() const;

  // Those of the model. The seed and the scenery in them are what a world starts from.
  const Settings& settings() const;
  uint64_t seed() const;
  Scenery scenery() const;  // a copy, as it is now
  const ChangingThings& things() const;

  Space space() const { return settings().space(); }
  Simd simd() const;
  Hardware hardware() const;

  // Every agent, in one or more tables of no set order. Only those on a device are copied.
  // They are good until the next call of a method that steps, changes or measures.
  std::vector<const Agents*> tables() const;

  // Only with a device, which then does the work: as DeviceAgents::countIn and sample.
  std::vector<uint64_t> countIn(const Region& region) const;
  Agents sample(const Region& region, std::span<const uint64_t> limits) const;

  // A copy, in id order.
  Agents agents() const;

  // The agents of the ticks whose reports are still on their way, oldest first.
  const Past& past() const;

  // Of every agent's whole state.
  uint64_t hash() const;

  Measurement measure(Passes passes = {}) const;
  Inspection inspect(uint32_t id) const;
  Observations observe(const AgentSelection& selection, size_t neighbours) const;
  void observe(const AgentSelection& selection, const FeatureRows& rows) const;
  const CoverField& field() const;

  // The last tick then has no `turn_rate`. Observing it costs less.
  void forgetTurns();

  void prefetch(int depth) const;  // as in state/prefetch.h

  std::vector<Stranded> stranded() const;
  std::string describeUnstoppable() const;  // as in safety/stopping_paths.h
  const Faults& faults() const;             // of users' formulas, since the settings last changed
  std::vector<Jam> newJams() const;         // as in wayfinding/stuck.h

  // A place that is clear of obstacles, which the seed and `key` decide.
  Vec3 randomFreePoint(uint32_t key) const;

 private:
  void placeAll();

  std::unique_ptr<WorldState> state_;
};

}  // namespace flockd
