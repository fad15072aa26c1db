#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <string>

#include "common/json_fwd.h"

// A trial is one run from start to end, of which only the metrics matter.
// Sweeps and tuning hand trials to Workers.
namespace flockd {

// `average` is how many of the last ticks the metrics are averaged over.
std::string trialTask(const Json& scenario, uint64_t steps, uint64_t average = 1);

// The memory that such a trial may need, with the agents that its sources and timeline add.
uint64_t trialBytes(const Json& scenario, uint64_t steps);

// The Workers::Work for such tasks. Gives JSON text with `state_hash` and `values`, an object that
// has a number or null for each of metricColumns().
// If `abandon` turns true, it gives an empty text.
std::string runTrial(const std::string& task, const std::atomic<bool>* abandon = nullptr);

// Trials that Ctrl-C or SIGTERM abandons. mpirun kills the job a second after it forwards the
// signal, or as soon as a rank dies. So no rank may die of the signal, or wait to finish its run.
std::function<std::string(const std::string&)> interruptibleTrials();

}  // namespace flockd
