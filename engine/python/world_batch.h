#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/python/episode.h"
#include "engine/python/tick_recorder.h"

namespace flockd {

// The members of Outcome, for all worlds one after another.
struct Outcomes {
  std::span<float> observations, rewards;
  std::span<bool> terminated, truncated;
  std::span<double> reward;
  std::span<bool> is_terminated, is_truncated;
  std::span<uint64_t> tick, seed;
};

// Many episodes of one scenario, which share its model, and step on all threads at once.
class WorldBatch {
 public:
  // Throws InputError, also if there is not the memory.
  WorldBatch(const Run& run, size_t worlds, Actions::Kind control);

  struct Sizes {
    size_t worlds, agents, width, dimensions;
    bool steps_quickly;  // then a step need not give way to a Ctrl-C
  };
  Sizes sizes() const { return sizes_; }

  // These take their input, and finish() does the work. They throw InputError for bad input.
  void beginRestart(std::span<const uint64_t> seeds);
  void beginStep(std::span<const float> actions);

  // If it is abandoned, a second call with the same outcomes goes on where the first stopped.
  void finish(const Outcomes& outcomes);

  const Run& runOf(size_t world) const;

  // From now on, and until the path is empty.
  void record(size_t world, const std::string& path);

 private:
  enum class Phase : uint8_t { kDue, kAdvanced, kObserved };

  struct alignas(64) Slot {
    Episode episode;
    Phase phase = Phase::kDue;
    std::unique_ptr<TickRecorder> recorder = nullptr;
  };

  void finishWorld(size_t world, const Outcomes& outcomes);

  Actions::Kind control_;
  Sizes sizes_{};
  bool is_in_step_ = false;  // all worlds have taken the same number of steps
  std::vector<Slot> slots_;
  std::vector<uint64_t> seeds_;  // of a restart that has begun
  std::vector<float> actions_;   // a copy, since another thread may change the caller's
};

}  // namespace flockd
