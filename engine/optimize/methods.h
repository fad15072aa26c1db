#pragma once

#include "engine/optimize/search.h"

// A population holds each member's best point so far. A method that takes `until` is a stage, which
// ends when that share of the budget is gone; the others use it all.
namespace flockd::optimize {

void flyTextbookSwarm(Search& search, Population& bests, const TextbookSwarm& knobs);
void breed(Search& search, Population& population);
void evolve(Search& search, Population& population);

void learnComprehensively(Search& search, Population& bests, double until);
void moveByDifferences(Search& search, Population& bests, double until);

// It takes time for each pair of coordinates, so it suits only so many.
bool canAdaptCovariance(const Search& search);
void adaptCovariance(Search& search, double until);

// These change one or two variables at a time, and suit integers and orders.
void walk(Search& search, double until);
void stepRoundBest(Search& search, double until);

// These do nothing unless the residuals are known.
void fitFromManyStarts(Search& search, double until);
void fitFromBest(Search& search, double until);

// Also ends when it can go no lower.
void polish(Search& search, std::span<const double> start, Cost cost, double until);

// From the best point that the search has seen.
inline void polish(Search& search, double until) {
  polish(search, search.best().position, search.best().cost, until);
}

}  // namespace flockd::optimize
