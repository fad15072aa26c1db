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

  size_t worlds() const { return slots_.size(); }
  size_t agents() const { return slots_.front().episode.agents(); }
  size_t width() const { return slots_.front().episode.width(); }
  size_t dimensions() const { return dimensions_; }

  // Whether a step is so short that it need not give way to a Ctrl-C.
  bool stepsQuickly() const { return steps_quickly_; }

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
  size_t dimensions_;
  bool steps_quickly_ = false, is_in_step_ = false;  // the latter: all worlds are at one step
  std::vector<Slot> slots_;
  std::vector<uint64_t> seeds_;  // of a restart that has begun
  std::vector<float> actions_;   // a copy, since another thread may change the caller's
};

}  // namespace flockd
