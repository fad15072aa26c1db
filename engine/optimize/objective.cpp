#include "engine/optimize/objective.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <chrono>
#include <memory>

namespace flockd::optimize {

Objective pointByPoint(const PointCost& cost, const std::atomic<bool>* interrupt) {
  using Clock = std::chrono::steady_clock;
  constexpr auto kWorthSharing = std::chrono::microseconds(30);  // several times a thread's waking
  const auto copies = std::make_shared<tbb::enumerable_thread_specific<PointCost>>(cost);

  return [=, share = true](const Points& points, std::span<Cost> costs) mutable {
    const auto evaluate = [&](const tbb::blocked_range<size_t>& rows) {
      const PointCost& own = copies->local();
      for (size_t i = rows.begin(); i < rows.end() && !(interrupt && *interrupt); ++i) {
        costs[i] = own(points[i]);
      }
    };
    const tbb::blocked_range<size_t> all(0, costs.size());
    const auto start = Clock::now();
    share ? static_cast<void>(tbb::parallel_for(all, evaluate)) : evaluate(all);
    share = Clock::now() - start > kWorthSharing;
  };
}

}  // namespace flockd::optimize
