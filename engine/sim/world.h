#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "engine/sim/agents.h"
#include "engine/sim/execution.h"
#include "engine/sim/measure/metrics.h"
#include "engine/sim/orders.h"
#include "engine/sim/records.h"
#include "engine/sim/settings.h"

namespace flockd {

struct Scene;

// Equal inputs give equal bits within one model version.
constexpr int kModelVersion = 1;

// The simulation. One thread at a time may use a world, its const methods included.
// Where a method throws InputError, nothing has changed.
class World {
 public:
  // Places each species' `count` at random.
  explicit World(Settings settings, Simd ceiling = Simd::kAvx512);
  World(Settings settings, const Agents& agents, Progress progress, Simd ceiling = Simd::kAvx512,
        std::vector<Agents> past = {});
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();

  // Makes one tick. If `abandon` turns true meanwhile, it returns false and nothing has changed.
  bool step(const std::atomic<bool>* abandon = nullptr, const Orders* orders = nullptr);

  // The size of the world stays. Each species in `recounted` is brought to its `count`.
  void configure(Settings settings, const std::vector<uint32_t>& recounted = {});

  // Gives the first of the new ids, which are consecutive.
  uint32_t spawn(const Spawn& spawn);
  void remove(std::vector<uint32_t> ids);

  uint64_t tick() const { return progress().tick; }
  const Progress& progress() const;
  const std::vector<Event>& events() const;  // of the last step
  size_t count() const;
  const Settings& settings() const;
  Space space() const { return settings().space(); }
  Simd simd() const;

  // Every agent, with no copy, in one or more tables of no set order.
  // They are good until the next call of a method that steps, changes or measures.
  std::vector<const Agents*> tables() const;

  // A copy, in id order.
  Agents agents() const;

  // The agents of the ticks whose reports are still on their way, oldest first.
  const std::vector<Agents>& past() const;

  // Of every agent's whole state.
  uint64_t hash() const;

  // If `abandon` turns true, the result means nothing.
  Measurement measure(Passes passes = {}, const std::atomic<bool>* abandon = nullptr) const;
  Inspection inspect(uint32_t id) const;
  Observations observe(const Roster& roster, size_t neighbours) const;
  std::vector<Stranded> stranded() const;

  // A place that is clear of obstacles, which the seed and `key` decide.
  Vec3 randomFreePoint(uint32_t key) const;

 private:
  std::unique_ptr<Scene> scene_;
};

}  // namespace flockd
