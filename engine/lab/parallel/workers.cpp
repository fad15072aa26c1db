#include "engine/lab/parallel/workers.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>
#include <numeric>
#include <thread>
#include <vector>

#include "common/error.h"
#include "common/limits.h"
#include "engine/sim/execution/execution.h"

namespace flockd {
namespace {

class TaskQueue {
 public:
  struct Task {
    size_t index;
    std::string text;
  };

  TaskQueue(size_t count, std::function<std::string(size_t)> task,
            std::function<void(size_t, const std::string&)> done)
      : count_(count), task_(std::move(task)), done_(std::move(done)) {}

  // Waits for room, and gives nothing once no task is left.
  std::optional<Task> take() {
    std::unique_lock lock(mutex_);
    room_.wait(lock, [&] { return ended() || hasRoom(); });
    return next();
  }

  std::optional<Task> tryTake() {
    const std::lock_guard lock(mutex_);
    return hasRoom() ? next() : std::nullopt;
  }

  bool hasEnded() {
    const std::lock_guard lock(mutex_);
    return ended();
  }

  void finish(size_t index, std::string result) {
    const std::lock_guard lock(mutex_);
    waiting_.emplace(index, std::move(result));
    while (const auto next = waiting_.extract(delivered_)) {
      done_(delivered_, next.mapped());
      ++delivered_;
    }
    room_.notify_all();
  }

  // Keeps what `action` throws for rethrow().
  void attempt(const std::function<void()>& action) {
    try {
      action();
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
      room_.notify_all();
    }
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  // Without this limit, one slow task would make all later results pile up behind it.
  static constexpr size_t kMostAhead = 16'384;

  bool hasRoom() const { return taken_ - delivered_ < kMostAhead; }
  bool ended() const { return failure_ || taken_ == count_; }

  std::optional<Task> next() {
    if (ended()) return std::nullopt;
    const size_t index = taken_++;
    return Task{index, task_(index)};
  }

  size_t count_, taken_ = 0, delivered_ = 0;
  std::function<std::string(size_t)> task_;
  std::function<void(size_t, const std::string&)> done_;
  std::map<size_t, std::string> waiting_;  // results that came before their turn
  std::exception_ptr failure_;
  std::mutex mutex_;
  std::condition_variable room_;
};

void feedRanks(const Ranks& ranks, TaskQueue& queue) {
  std::map<int, size_t> task_of_rank;
  std::vector<int> idle(ranks.count() - 1);
  std::iota(idle.begin(), idle.end(), 1);
  const auto hand_out = [&] {
    for (; !idle.empty(); idle.pop_back()) {
      auto task = queue.tryTake();
      if (!task) return;
      ranks.send({idle.back(), Ranks::Kind::kTask, std::move(task->text)});
      task_of_rank[idle.back()] = task->index;
    }
  };
  while (ranks.count() > 1) {
    queue.attempt(hand_out);
    if (task_of_rank.empty() && queue.hasEnded()) return;
    auto reply = ranks.poll();
    if (!reply) continue;
    const size_t index = task_of_rank.extract(reply->rank).mapped();
    queue.attempt([&] {
      if (reply->kind == Ranks::Kind::kBadInput) throw InputError("bad_value", reply->text);
      if (reply->kind == Ranks::Kind::kFailure) throw std::runtime_error(reply->text);
      idle.push_back(reply->rank);
      hand_out();
      queue.finish(index, std::move(reply->text));
    });
  }
}

}  // namespace

Workers::Workers(int threads, Work work) : threads_(threads), work_(std::move(work)) {
  if (threads_ == 0 && ranks_.count() > 1) threads_ = 1;
  // The first rank also enters the arena, to learn how many threads the process's limits allow.
  withThreads(threads_, [&] {
    threads_ = tbb::this_task_arena::max_concurrency();
    if (!leads()) serve();
  });
}

void Workers::serve() const {
  for (;;) {
    const auto message = ranks_.poll();
    if (!message) continue;
    if (message->kind == Ranks::Kind::kStop) return;
    try {
      ranks_.send({0, Ranks::Kind::kResult, work_(message->text)});
    } catch (const InputError& error) {
      ranks_.send({0, Ranks::Kind::kBadInput, error.what()});
    } catch (const std::exception& error) {
      ranks_.send({0, Ranks::Kind::kFailure, error.what()});
    }
  }
}

void Workers::share(size_t count, uint64_t task_bytes,
                    const std::function<std::string(size_t)>& task,
                    const std::function<void(size_t, const std::string&)>& done) const {
  TaskQueue queue(count, task, done);
  // Whole tasks side by side scale best. With fewer tasks than threads, each gets several.
  const uint64_t fitting = std::max<uint64_t>(1, memoryLimit() / (task_bytes + 1));
  const int side_by_side =
      static_cast<int>(std::min<uint64_t>({count, fitting, static_cast<uint64_t>(threads_)}));
  const auto drain = [&] {
    while (const auto next = queue.take()) queue.finish(next->index, work_(next->text));
  };
  {
    std::vector<std::jthread> threads;
    for (int i = 0; i < side_by_side; ++i) {
      threads.emplace_back(
          [&] { queue.attempt([&] { withThreads(threads_ / side_by_side, drain); }); });
    }
    feedRanks(ranks_, queue);
  }
  queue.rethrow();
}

}  // namespace flockd
