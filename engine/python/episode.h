#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/control/run.h"
#include "engine/sim/tasks/features.h"

namespace flockd {

// Where one world puts what has come of a step. Each span has an entry or a row for each agent.
struct Outcome {
  std::span<float> observations, rewards;
  std::span<bool> terminated, truncated;
  double& reward;
  bool &is_terminated, &is_truncated;
  uint64_t &tick, &seed;
};

// A run as a learning environment, which starts again by itself in the step after its last.
class Episode {
 public:
  // It must be restarted before its first step. Throws InputError if nobody learns.
  explicit Episode(Run run);

  size_t agents() const { return learners_.size(); }
  size_t width() const { return width_; }
  const Run& run() const { return run_; }

  // Both change nothing if they throw, and leave the rest of the outcome to observe().
  void restart(uint64_t seed, const Outcome& outcome);
  void step(Actions::Kind kind, std::span<const float> values, const Outcome& outcome);

  void observe(const Outcome& outcome);

 private:
  Run run_;
  AgentSelection learners_;
  size_t width_;
  std::vector<Standing> standings_;
  uint64_t steps_ = 0;
  bool has_ended_ = false;
};

}  // namespace flockd
