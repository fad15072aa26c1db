#pragma once

#include <numeric>

#include "engine/optimize/objective.h"

// The little linear algebra that the methods share. Sums have a fixed order, unlike those of a
// library that suits them to the processor, so results are the same everywhere.
namespace flockd::optimize {

using Vector = std::vector<double>;

inline double dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

inline void addScaled(std::span<double> sum, double scale, std::span<const double> term) {
  for (size_t d = 0; d < sum.size(); ++d) sum[d] += scale * term[d];
}

// A symmetric matrix as L times its transpose, where L is lower triangular.
class Cholesky {
 public:
  explicit Cholesky(size_t size) : size_(size), columns_(size, size) {}

  // Reads each row from the diagonal on, and adds `ridge` to the diagonal. False if that matrix is
  // not positive definite.
  bool factor(const Points& matrix, double ridge = 0);

  void multiply(std::span<const double> x, std::span<double> product) const;  // L x
  void divide(std::span<double> x) const;                                     // by L
  void solve(std::span<double> x) const;                                      // by the matrix

 private:
  size_t size_;
  Points columns_;
};

}  // namespace flockd::optimize
