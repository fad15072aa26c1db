#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <vector>

namespace flockd::optimize {

struct Variable {
  enum class Kind { kReal, kInteger, kOrder };

  std::string name;
  double low = 0, high = 0;
  Kind kind = Kind::kReal;

  static Variable integer(std::string name, double low, double high) {
    return {std::move(name), low, high, Kind::kInteger};
  }

  // It takes `size` coordinates of a point, which hold each number from 1 to `size` once.
  static Variable order(std::string name, size_t size) {
    return {std::move(name), 1, static_cast<double>(size), Kind::kOrder};
  }

  size_t coordinates() const { return kind == Kind::kOrder ? static_cast<size_t>(high) : 1; }
  double width() const { return high - low; }
  bool holds(double x) const { return x >= low && x <= high; }
  double clamp(double x) const { return std::min(std::max(x, low), high); }
};

// The default is the worst there is, and stands for a point that has no finite cost.
struct Cost {
  double value = std::numeric_limits<double>::infinity();
  double violation = std::numeric_limits<double>::infinity();  // 0 where the constraints hold

  Cost() = default;
  Cost(double cost, double excess = 0) {  // implicit, so that a plain function is an objective
    if (!std::isfinite(cost) || !std::isfinite(excess)) return;
    value = cost;
    violation = std::max(excess, 0.0);
  }

  bool finite() const { return std::isfinite(value); }
  bool feasible() const { return violation == 0; }

  // Deb's rule: meeting the constraints comes first, so no penalty weight has to be chosen.
  bool operator<(const Cost& other) const {
    return violation != other.violation ? violation < other.violation : value < other.value;
  }
};

// A table with one point in each row.
class Points {
 public:
  Points(size_t count, size_t dimensions) : dimensions_(dimensions), values_(count * dimensions) {}

  std::span<double> operator[](size_t row) { return {&values_[row * dimensions_], dimensions_}; }
  std::span<const double> operator[](size_t row) const {
    return {&values_[row * dimensions_], dimensions_};
  }

  void set(size_t row, std::span<const double> point) {
    std::ranges::copy(point, (*this)[row].begin());
  }

 private:
  size_t dimensions_;
  std::vector<double> values_;
};

// Gives the costs of the first costs.size() points. When interrupted it may leave some as they are.
using Objective = std::function<void(const Points& points, std::span<Cost> costs)>;

using PointCost = std::function<Cost(std::span<const double> point)>;

// Shares a batch among the threads of the oneTBB arena, once it is slow enough to gain by that.
// Each thread calls a copy of `cost` of its own.
Objective pointByPoint(const PointCost& cost, const std::atomic<bool>* interrupt = nullptr);

}  // namespace flockd::optimize
