#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/lab/cli/subcommand.h"
#include "engine/optimize/minimize.h"

namespace flockd {

// The search options that `optimize` and `tune` share.
struct SearchSetup {
  std::string method;  // the swarm if it is empty
  std::optional<uint64_t> evaluations, iterations, particles, stall;
  std::optional<double> target;
  uint64_t seed = 1;
  std::string history, plot;

  // Any of these chooses the textbook swarm.
  bool textbook = false, constriction = false;
  std::optional<double> c1, c2, max_velocity;
  std::string inertia, topology, at_bounds;

  // The subcommand's own options, then these.
  std::vector<Option> optionsAfter(std::vector<Option> own);

  // Ctrl-C interrupts the search. Throws InputError.
  optimize::Options resolve(uint64_t default_evaluations) const;
};

// NAME=LOW:HIGH
optimize::Variable parseVariable(const std::string& text);

// The method with its knobs, the budget and the stopping rules.
Json toJson(const optimize::Options& options);

// A list of objects: name, low, high, and the kind of an integer or an order.
Json boundsOf(const std::vector<optimize::Variable>& variables);

const char* nameOf(optimize::Stop stop);

}  // namespace flockd
