#pragma once

#include "engine/sim/lanes/batch.h"

namespace flockd {

// A law sums over each agent's neighbours, and then sets its next velocity from the sums.
struct LawPasses {
  void (*perceive)(Batch&);
  void (*decide)(Batch&);
};

LawPasses reynoldsLaw(const Scene& scene);
LawPasses linearLaw(const Scene& scene);
LawPasses vicsekLaw(const Scene& scene);
LawPasses couzinLaw(const Scene& scene);
LawPasses pedestrianLaw(const Scene& scene);
LawPasses neuralLaw(const Scene& scene);

// The second half of the pedestrian law: from where people want to go, to how they can.
void walk(Batch& batch);

}  // namespace flockd
