#include "engine/sim/execution/execution.h"

#include <hwy/targets.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <array>

#include "common/error.h"
#include "common/limits.h"
#include "engine/sim/execution/abandon.h"

namespace flockd {
namespace {

constexpr std::array<std::string_view, 4> kSimdNames = {"portable", "sse4", "avx2", "avx512"};
constexpr std::array<int64_t, 4> kSimdTargets = {0, HWY_SSE4, HWY_AVX2, HWY_AVX3};

}  // namespace

std::string_view simdName(Simd simd) { return kSimdNames[static_cast<size_t>(simd)]; }

Simd simdNamed(std::string_view name) {
  const auto* found = std::ranges::find(kSimdNames, name);
  if (found == kSimdNames.end()) {
    throw unknownName("simd", name, {kSimdNames.begin(), kSimdNames.end()});
  }
  return static_cast<Simd>(found - kSimdNames.begin());
}

Simd availableSimd(Simd ceiling) {
  static const int64_t supported = hwy::SupportedTargets() & HWY_TARGETS;
  auto level = static_cast<size_t>(ceiling);
  while (level > 0 && (supported & kSimdTargets[level]) == 0) --level;
  return static_cast<Simd>(level);
}

void withThreads(int threads, const std::function<void()>& work) {
  constexpr int kMostThreads = 1024;
  if (threads > kMostThreads) {
    throw InputError("limit", "there may be at most " + std::to_string(kMostThreads) + " threads");
  }
  const int cores = tbb::info::default_concurrency();
  threads = threads == 0 ? std::min(cores, coreLimit()) : std::min(threads, threadLimit());
  // oneTBB gives an arena no more threads than there are cores, unless it is allowed to.
  const tbb::global_control allowance(tbb::global_control::max_allowed_parallelism,
                                      std::max(threads, cores));
  tbb::task_arena(threads).execute(work);
}

void inParallel(size_t count, size_t grain, const std::function<void(size_t, size_t)>& work) {
  if (count <= grain) return work(0, count);
  const std::atomic<bool>* abandon = AbandonScope::current();
  // Isolated, so that a thread that waits here takes up no other world's work.
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(tbb::blocked_range<size_t>(0, count, grain), [&](const auto& range) {
      const AbandonScope scope(abandon);
      work(range.begin(), range.end());
    });
  });
}

}  // namespace flockd
