#pragma once

#include "engine/sim/lanes/batch.h"

// The SIMD passes that turn wishes into a move.
namespace flockd {

// Adds the batch's wishes to its next velocities, each within a force and times its urge.
void steer(Batch& batch, PerSpecies<float> LaneParams::*force);

// Unit velocities, or 0.
void findHeadings(Batch& batch, Batch::Vectors& headings);

void pushFromSoftWalls(Batch& batch);
void turnByNoise(Batch& batch);

// Applies max_turn_rate, and then min_speed and max_speed.
void limitMotion(Batch& batch);

// Writes the new positions, velocities and energies, after wrapping, bouncing or clamping.
void move(Batch& batch, Agents& back);

}  // namespace flockd
