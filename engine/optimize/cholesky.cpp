#include "engine/optimize/cholesky.h"

namespace flockd::optimize {

bool Cholesky::factor(const Points& matrix, double ridge) {
  for (size_t k = 0; k < size_; ++k) {
    const auto column = columns_[k].subspan(k);
    std::ranges::copy(matrix[k].subspan(k, column.size()), column.begin());
    column[0] += ridge;
    for (size_t j = 0; j < k; ++j) addScaled(column, -columns_[j][k], columns_[j].subspan(k));
    if (!(column[0] > 0) || !std::isfinite(column[0])) return false;
    const double scale = 1 / std::sqrt(column[0]);
    for (double& entry : column) entry *= scale;
  }
  return true;
}

void Cholesky::multiply(std::span<const double> x, std::span<double> product) const {
  std::ranges::fill(product, 0);
  for (size_t k = 0; k < size_; ++k) addScaled(product.subspan(k), x[k], columns_[k].subspan(k));
}

void Cholesky::divide(std::span<double> x) const {
  for (size_t k = 0; k < size_; ++k) {
    x[k] /= columns_[k][k];
    addScaled(x.subspan(k + 1), -x[k], columns_[k].subspan(k + 1));
  }
}

void Cholesky::solve(std::span<double> x) const {
  divide(x);
  for (size_t k = size_; k-- > 0;)
    x[k] = (x[k] - dot(x.subspan(k + 1), columns_[k].subspan(k + 1))) / columns_[k][k];
}

}  // namespace flockd::optimize
