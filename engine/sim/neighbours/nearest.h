#pragma once

#include "engine/sim/neighbours/search.h"

namespace flockd {

// Fills in the batch's `found`. Returns false if it is sure that no agent has found anything.
bool findNearestFor(Batch& batch, Lookup lookup);

inline bool hasNearest(const Batch& batch, size_t i) { return batch.found.row[i] != kNobody; }

inline const AgentGrid& gridSearched(const Batch& batch, uint32_t population) {
  const Lookup& lookup = batch.found.lookup;
  if (lookup.relation == nullptr) return batch.state.food.grid;
  return lookup.is_true ? batch.state.populations[population].grid
                        : batch.state.perceived(population);
}

// Inlined, so that a formula pays only for the members that it reads.
[[gnu::always_inline]] inline Nearest nearestAt(const Batch& batch, size_t i, Claim::Where where) {
  const Agents& others = gridSearched(batch, where.population).agents();
  const Vec3 offset = batch.world.space.offset(batch.placeOf(i), others.placeOf(where.index));
  return {length(offset), others.id[where.index], where, offset,
          others.velocityOf(where.index).as<double>()};
}

[[gnu::always_inline]] inline Nearest nearestOf(const Batch& batch, size_t i) {
  return nearestAt(batch, i, {batch.found.population[i], batch.found.row[i]});
}

}  // namespace flockd
