#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "common/vec3.h"

namespace flockd {

struct Model;

// The points of a figure at which the safety layer would let nobody hover. They stay empty.
class UnsafePoints {
 public:
  UnsafePoints(const Model& model, std::span<const Vec3> points);

  bool includes(size_t index) const { return is_unsafe_[index]; }
  size_t count() const { return crowded_.size() + forbidden_.size(); }

  // A sentence for each cause.
  std::vector<std::string> describe(const std::string& figure) const;

 private:
  std::vector<bool> is_unsafe_;
  // Counted from 1: those too close to an earlier point, and those beyond a barrier.
  std::vector<uint32_t> crowded_, forbidden_;
  uint32_t closest_ = 0, closest_to_ = 0;
  double least_distance_, min_distance_;
};

// Those sentences for all of a model's figures.
std::vector<std::string> describeUnsafePoints(const Model& model);

}  // namespace flockd
