// Covariance matrix adaptation (Hansen's CMA-ES), in units of each variable's range:
//   x = centre + size L z,  z normal,  L Lᵀ = C
// C learns the shape of the valley, however it is turned. A generation is a fixed share of the
// budget that is left: the large early ones see through ripples, and the small late ones close in.

#include "common/exact_math.h"
#include "engine/optimize/methods.h"

namespace flockd::optimize {
namespace {

// The weights of the better half of a generation, and the learning rates that suit them.
struct Rates {
  Rates(size_t generation, double n) : weights(rankWeights(generation)) {
    parents = 1 / dot(weights, weights);
    size_path = (parents + 2) / (n + parents + 5);
    damping = 1 + size_path + 2 * std::max(0.0, std::sqrt((parents - 1) / (n + 1)) - 1);
    shape_path = (4 + parents / n) / (n + 4 + 2 * parents / n);
    from_path = 2 / ((n + 1.3) * (n + 1.3) + parents);
    from_steps = std::min(0.9 - from_path,
                          2 * (parents - 1.75 + 1 / parents) / ((n + 2) * (n + 2) + parents));
  }

  Vector weights;
  double parents, size_path, damping, shape_path, from_path, from_steps;
};

// A fixed stock of normal numbers, since drawing one anew takes longer than all else that is done
// for a coordinate.
const Vector& normalStock() {
  static const Vector kStock = [] {
    Random random(0, 0, 0, 0);
    Vector stock(4096);
    for (size_t i = 0; i < stock.size(); i += 2) stock[i + 1] = -(stock[i] = random.normal());
    const double deviation = std::sqrt(dot(stock, stock) / static_cast<double>(stock.size()));
    for (double& number : stock) number /= deviation;
    return stock;
  }();
  return kStock;
}

class AdaptingBell {
 public:
  explicit AdaptingBell(Search& search)
      : ranges_(search.variables()),
        n_(ranges_.size()),
        centre_(n_),
        size_path_(n_),
        shape_path_(n_),
        shape_(n_, n_),
        root_(n_) {
    Random random = search.newRandom();
    for (size_t d = 0; d < n_; ++d) {
      centre_[d] = ranges_[d].low + random.uniform(0.25, 0.75) * ranges_[d].width();
      shape_[d][d] = 1;
    }
    root_.factor(shape_);
  }

  void draw(Random random, Population& generation) const {
    const Vector& stock = normalStock();
    std::vector<float> shares(n_);
    Vector normal(n_);
    for (size_t i = 0; i < generation.size(); ++i) {
      fillCoarsely(random, shares);
      for (size_t d = 0; d < n_; ++d)
        normal[d] = stock[static_cast<int>(shares[d] * static_cast<float>(stock.size()))];
      const auto x = generation.points[i];
      root_.multiply(normal, x);
      for (size_t d = 0; d < n_; ++d)
        x[d] = ranges_[d].clamp(centre_[d] + size_ * x[d] * ranges_[d].width());
    }
  }

  // False once it has nothing more to learn.
  bool follow(const Population& generation, const Rates& rates) {
    const std::vector<uint32_t> ranking = generation.ranking();
    const Cost &best = generation.costs[ranking.front()],
               &late = generation.costs[ranking[ranking.size() * 3 / 4]];
    if (!(Cost(best.value + 1e-13 * std::abs(best.value), best.violation) < late)) return false;
    const double kept = 1 - rates.from_path - rates.from_steps;
    for (size_t d = 0; d < n_; ++d) {
      for (double& entry : shape_[d].subspan(d)) entry *= kept;
    }
    Vector mean(n_), step(n_), normal(n_);
    for (size_t rank = 0; rank < rates.weights.size(); ++rank) {
      stepTo(generation.points[ranking[rank]], step, normal);
      addScaled(mean, rates.weights[rank], step);
      stretch(rates.from_steps * rates.weights[rank], step);
    }
    for (size_t d = 0; d < n_; ++d) centre_[d] += size_ * mean[d] * ranges_[d].width();
    followPaths(mean, rates);
    double widest = 0;
    for (size_t d = 0; d < n_; ++d) widest = std::max(widest, shape_[d][d]);
    return size_ * std::sqrt(widest) > 1e-15 && root_.factor(shape_, 1e-15 * widest);
  }

 private:
  // A bound or a repair may have moved the point far across a narrow bell, so the step is limited.
  void stepTo(std::span<const double> point, Vector& step, Vector& normal) const {
    for (size_t d = 0; d < n_; ++d)
      step[d] = ranges_[d].width() > 0 ? (point[d] - centre_[d]) / (size_ * ranges_[d].width()) : 0;
    normal = step;
    root_.divide(normal);
    const double share = (std::sqrt(static_cast<double>(n_)) + 2) / std::sqrt(dot(normal, normal));
    if (share >= 1) return;
    for (double& component : step) component *= share;
  }

  void stretch(double weight, std::span<const double> along) {
    for (size_t d = 0; d < n_; ++d)
      addScaled(shape_[d].subspan(d), weight * along[d], along.subspan(d));
  }

  // Moves that keep one direction lengthen the bell along it, and make it larger.
  void followPaths(Vector& mean, const Rates& rates) {
    const auto extend = [&](Vector& path, double rate) {
      for (double& component : path) component *= 1 - rate;
      addScaled(path, std::sqrt(rate * (2 - rate) * rates.parents), mean);
    };
    extend(shape_path_, rates.shape_path);
    stretch(rates.from_path, shape_path_);
    root_.divide(mean);
    extend(size_path_, rates.size_path);
    const auto n = static_cast<double>(n_);
    const double by_chance = std::sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));
    const double surplus = std::sqrt(dot(size_path_, size_path_)) / by_chance - 1;
    size_ *= exact::exp(std::min(0.5, rates.size_path / rates.damping * surplus));
  }

  const std::vector<Variable>& ranges_;
  size_t n_;
  Vector centre_, size_path_, shape_path_;
  double size_ = 0.15;
  Points shape_;  // C, from the diagonal on
  Cholesky root_;
};

}  // namespace

bool canAdaptCovariance(const Search& search) { return search.dimensions() <= 100; }

void adaptCovariance(Search& search, double until) {
  constexpr double kLargestGeneration = 4096;
  const auto n = static_cast<double>(search.dimensions());
  const double fewest = 6 + 3 * exact::log(n);
  std::optional<AdaptingBell> bell;
  std::optional<Rates> rates;
  Population generation(0, search.dimensions());
  while (search.before(until)) {
    const double left = (until - search.spent()) / search.shareOf(1);
    const double count = std::clamp(left / (40 + 4 * n), fewest, kLargestGeneration);
    if (!rates || count < 0.9 * static_cast<double>(generation.size())) {
      generation = Population(static_cast<size_t>(count), search.dimensions());
      rates.emplace(generation.size(), n);
    }
    if (!bell) bell.emplace(search);
    bell->draw(search.newRandom(), generation);
    search.evaluate(generation);
    if (!bell->follow(generation, *rates)) bell.reset();
  }
}

}  // namespace flockd::optimize
