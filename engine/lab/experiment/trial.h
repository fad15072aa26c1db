#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <string>

#include "common/json_fwd.h"
#include "engine/lab/experiment/run_length.h"
#include "engine/lab/experiment/setup.h"
#include "engine/lab/tracks/film.h"

// A trial is one run from start to end, of which only the metrics matter.
// Sweeps and tuning hand trials to Workers.
namespace flockd {

// What the trials of one experiment have in common.
class Trials {
 public:
  // Reads the setup's `init`, so that no other rank needs the file. Throws InputError.
  Trials(const Setup& setup, RunLength length, const Json& base,
         std::optional<Filming> filming = {});

  // The run that a trial would start with. Throws the InputError that the trial would.
  Run start(const Json& scenario) const;

  std::string task(const Json& scenario) const;

  // The memory that a trial may need, with the agents that its sources and timeline add.
  uint64_t bytes(const Json& scenario) const;

  // Adds steps and average, and stop_when and init_hash where they are given.
  void describe(Json& report) const;

 private:
  RunLength length_;
  std::optional<Filming> filming_;
  std::string init_name_, init_text_;
  size_t init_agents_ = 0;
};

// The Workers::Work for such tasks. Gives JSON text with
// - `values`: a number or null for each of MetricMeans::names(), and the variables as formulas
//   name them;
// - `distributions`, if it was filmed;
// - `finished`: false if the run took all its steps and its stop condition never held;
// - `state_hash`, and the `warning` of the first step that had one.
// If `abandon` turns true, it gives an empty text.
std::string runTrial(const std::string& task, const std::atomic<bool>* abandon = nullptr);

// Those of a result's `values` that have these names. One that is null or absent is NaN.
std::vector<double> numbersOf(const Json& values, const std::vector<std::string>& names);

// For a search. One that cannot run gives only `refused`, which is the cause.
// Trials that Ctrl-C or SIGTERM abandons. mpirun kills the job a second after it forwards the
// signal, or as soon as a rank dies. So no rank may die of the signal, or wait to finish its run.
std::function<std::string(const std::string&)> interruptibleTrials();

}  // namespace flockd
