#pragma once

#include <memory>
#include <optional>

#include "engine/scenario/plan.h"

namespace flockd {

// A plan that copies of a run share until one of them edits it. Thousands of episodes differ only
// in their seed, so a new seed is written into a copy only when someone reads the plan.
class SharedPlan {
 public:
  explicit SharedPlan(Plan plan) : plan_(std::make_shared<Plan>(std::move(plan))) {}

  const Plan& operator*() const {
    if (seed_) ownCopy().keys["seed"] = *seed_;
    seed_.reset();
    return *plan_;
  }
  const Plan* operator->() const { return &**this; }

  Scenery& editScenery() { return ownCopy().scenery; }

  SharedPlan withSeed(uint64_t seed) const {
    SharedPlan other = *this;
    other.seed_ = seed;
    return other;
  }

 private:
  Plan& ownCopy() const {
    if (plan_.use_count() > 1) plan_ = std::make_shared<Plan>(*plan_);
    return *plan_;
  }

  mutable std::shared_ptr<Plan> plan_;
  mutable std::optional<uint64_t> seed_;
};

}  // namespace flockd
