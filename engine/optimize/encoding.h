#pragma once

#include <cstdint>

#include "engine/optimize/objective.h"

namespace flockd::optimize {

// The scale for probing a coordinate. It follows the value, for bounds that are far wider than they
// need be.
inline double sizeOf(const Variable& range, double x) {
  return std::min(std::max(std::abs(x), 1e-4 * range.width()), range.width());
}

// Lets every method treat every coordinate as a real number. An integer is rounded, and the
// coordinates of an order are replaced by their ranks. A decoded point stands for itself.
class Encoding {
 public:
  explicit Encoding(const std::vector<Variable>& variables);

  // One for each coordinate. An integer's is widened, so that its ends are as likely as the rest.
  const std::vector<Variable>& ranges() const { return ranges_; }

  bool has(Variable::Kind kind) const {
    return std::ranges::count(ranges_, kind, &Variable::kind) > 0;
  }
  bool isPlain() const { return is_plain_; }

  // The real coordinates that have room to move.
  const std::vector<size_t>& smooth() const { return smooth_; }

  // The coordinates of the variable that this one is part of.
  std::span<double> variableAt(size_t coordinate, std::span<double> point) const {
    return point.subspan(firsts_[coordinate], ranges_[coordinate].coordinates());
  }

  void decode(std::span<double> point);

 private:
  void rank(std::span<double> keys);

  std::vector<Variable> ranges_;
  std::vector<size_t> firsts_, smooth_;
  bool is_plain_ = true;
  std::vector<uint32_t> places_;
};

}  // namespace flockd::optimize
