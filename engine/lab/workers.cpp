#include "engine/lab/workers.h"

#include <tbb/info.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "common/error.h"
#include "engine/sim/execution.h"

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

  std::optional<Task> take() {
    const std::lock_guard lock(mutex_);
    if (failure_ || taken_ == count_) return std::nullopt;
    const size_t index = taken_++;
    return Task{index, task_(index)};
  }

  void finish(size_t index, std::string result) {
    const std::lock_guard lock(mutex_);
    waiting_.emplace(index, std::move(result));
    while (const auto next = waiting_.extract(delivered_)) {
      done_(delivered_, next.mapped());
      ++delivered_;
    }
  }

  // Keeps what `action` throws for rethrow().
  void attempt(const std::function<void()>& action) {
    try {
      action();
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
    }
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  size_t count_, taken_ = 0, delivered_ = 0;
  std::function<std::string(size_t)> task_;
  std::function<void(size_t, const std::string&)> done_;
  std::map<size_t, std::string> waiting_;  // results that came before their turn
  std::exception_ptr failure_;
  std::mutex mutex_;
};

void feedRanks(const Ranks& ranks, TaskQueue& queue) {
  std::map<int, size_t> task_of_rank;
  const auto hand_out = [&](int rank) {
    auto task = queue.take();
    if (!task) return;
    ranks.send({rank, Ranks::Kind::kTask, std::move(task->text)});
    task_of_rank[rank] = task->index;
  };
  for (int rank = 1; rank < ranks.count(); ++rank) queue.attempt([&] { hand_out(rank); });
  while (!task_of_rank.empty()) {
    auto reply = ranks.poll();
    if (!reply) continue;
    const size_t index = task_of_rank.extract(reply->rank).mapped();
    queue.attempt([&] {
      if (reply->kind == Ranks::Kind::kBadInput) throw InputError("bad_value", reply->text);
      if (reply->kind == Ranks::Kind::kFailure) throw std::runtime_error(reply->text);
      hand_out(reply->rank);
      queue.finish(index, std::move(reply->text));
    });
  }
}

}  // namespace

Workers::Workers(int threads, Work work) : threads_(threads), work_(std::move(work)) {
  if (threads_ == 0) threads_ = ranks_.count() > 1 ? 1 : tbb::info::default_concurrency();
  // The first rank enters it too, so that too many threads are refused before any work.
  withThreads(threads_, [&] {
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

void Workers::share(size_t count, const std::function<std::string(size_t)>& task,
                    const std::function<void(size_t, const std::string&)>& done) const {
  TaskQueue queue(count, task, done);
  // Whole tasks side by side scale best. With fewer tasks than threads, each gets several.
  const int side_by_side = static_cast<int>(std::min<size_t>(count, threads_));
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
