#include "engine/sim/execution/thread_pool.h"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "common/error.h"
#include "common/limits.h"

namespace flockd {

struct ThreadPool::Arena {
  Arena(int threads, int cores)
      : allowance(tbb::global_control::max_allowed_parallelism, std::max(threads, cores)),
        arena(threads) {}

  // oneTBB gives an arena no more threads than there are cores, unless it is allowed to.
  tbb::global_control allowance;
  tbb::task_arena arena;
};

ThreadPool::ThreadPool(int threads) {
  constexpr int kMostThreads = 1024;
  if (threads < 0 || threads > kMostThreads) {
    throw InputError("limit", "there may be at most " + std::to_string(kMostThreads) + " threads");
  }
  const int cores = tbb::info::default_concurrency();
  arena_ = std::make_unique<Arena>(
      threads == 0 ? std::min(cores, coreLimit()) : std::min(threads, threadLimit()), cores);
}

ThreadPool::~ThreadPool() = default;

void ThreadPool::run(const std::function<void()>& work) { arena_->arena.execute(work); }

}  // namespace flockd
