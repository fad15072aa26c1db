#pragma once

#include <span>

#include "engine/sim/state/model.h"

// Where a show's drones hover between two changes. A stage has a point and a light for each drone.
namespace flockd {

// The launch grid, lifted by a height. Throws InputError if a point of it is not allowed.
Figure gridStage(const Model& model, double height);

// Drones that the figure has no point for wait in the dark, near where they were.
Figure figureStage(const Model& model, const Cue& cue, std::span<const Vec3> before);

// Gives the points of a stage to the drones so that no two paths cross.
void dealOut(Figure& stage, std::span<const Vec3> before);

}  // namespace flockd
