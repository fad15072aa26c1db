#pragma once

#include "engine/sim/formulas/params.h"

// The passes in which agents act on those that they truly touch, whatever they see or are told.
namespace flockd {

struct Batch;

// Friction, and the pushes between bodies that have a mass. They come after a program's actions.
void pushBodies(Batch& batch);
inline bool isPushed(const StepView& /*world*/, const SpeciesParams& species) {
  return species.mass > 0 || species.friction > 0;
}

// For prey that takes several `catchers`.
void findJointCatches(Batch& batch);
inline bool takesSeveralCatchers(const StepView& /*world*/, const SpeciesParams& species) {
  return species.catchers > 1;
}

}  // namespace flockd
