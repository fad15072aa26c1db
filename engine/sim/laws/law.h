#pragma once

#include "engine/sim/lanes/batch.h"

namespace flockd {

// A law sums over each agent's neighbours, and then sets its next velocity from the sums.
struct LawPasses {
  void (*perceive)(Batch&);
  void (*decide)(Batch&);
};

LawPasses reynoldsLaw(const WorldState& state);
LawPasses linearLaw(const WorldState& state);
LawPasses vicsekLaw(const WorldState& state);
LawPasses couzinLaw(const WorldState& state);
LawPasses pedestrianLaw(const WorldState& state);
LawPasses neuralLaw(const WorldState& state);

// The second half of the pedestrian law: from where people want to go, to how they can.
void walk(Batch& batch);

}  // namespace flockd
