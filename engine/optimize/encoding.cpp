#include "engine/optimize/encoding.h"

#include <numeric>

namespace flockd::optimize {

Encoding::Encoding(const std::vector<Variable>& variables) {
  for (Variable range : variables) {
    if (range.kind == Variable::Kind::kReal && range.width() > 0) smooth_.push_back(ranges_.size());
    if (range.kind != Variable::Kind::kReal) is_plain_ = false;
    if (range.kind == Variable::Kind::kInteger) {
      range.low = std::nextafter(range.low - 0.5, range.low);
      range.high = std::nextafter(range.high + 0.5, range.high);
    }
    firsts_.insert(firsts_.end(), range.coordinates(), ranges_.size());
    ranges_.insert(ranges_.end(), range.coordinates(), range);
  }
}

void Encoding::decode(std::span<double> point) {
  if (is_plain_) return;
  for (size_t d = 0; d < point.size(); d += ranges_[d].coordinates()) {
    // Adding 0 turns -0 into 0.
    if (ranges_[d].kind == Variable::Kind::kInteger) point[d] = std::round(point[d]) + 0.0;
    if (ranges_[d].kind == Variable::Kind::kOrder) rank(variableAt(d, point));
  }
}

void Encoding::rank(std::span<double> keys) {
  places_.resize(keys.size());
  std::iota(places_.begin(), places_.end(), 0);
  std::ranges::sort(places_, {}, [&](uint32_t place) { return std::pair(keys[place], place); });
  for (uint32_t rank = 0; rank < keys.size(); ++rank) keys[places_[rank]] = rank + 1;
}

}  // namespace flockd::optimize
