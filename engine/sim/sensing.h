#pragma once

#include <span>

#include "engine/sim/batch.h"

// Imperfect senses and bodies. Each function returns at once where the setting is unused.
namespace flockd {

// Fills the scene's reports for this tick. They are no part of its state.
void gatherReports(Scene& scene);

// Adds the present to the scene's past, just before it is replaced.
void remember(Scene& scene);

// The past of `from`, as `to` would store it. `species` gives each old species' new index, which is
// out of range for one that is gone.
std::vector<Agents> translatedPast(const Scene& from, std::span<const uint32_t> species,
                                   const Scene& to);

// Smooths the next velocities, and limits the acceleration that they take.
void followWithBody(Batch& batch);

}  // namespace flockd
