#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "engine/lab/parallel/ranks.h"

namespace flockd {

// Hands tasks to threads, and under mpirun to the other ranks too, as they come free.
// Tasks and results are text, so that they can travel.
class Workers {
 public:
  // Called on many threads at once.
  using Work = std::function<std::string(const std::string& task)>;

  // Create only one per process. 0 threads means one for each core, or under mpirun one for each
  // rank.
  Workers(int threads, Work work);

  bool leads() const { return ranks_.leads(); }

  // Calls task(i) and then done(i, result) for each i below count. The calls come one at a time,
  // and those of `done` in the order of i. The first exception stops the handing out, and is
  // thrown here once the tasks under way have ended. No more tasks run side by side than the
  // process has memory for, at `task_bytes` each.
  void share(size_t count, uint64_t task_bytes, const std::function<std::string(size_t)>& task,
             const std::function<void(size_t, const std::string&)>& done) const;

 private:
  void serve() const;

  const Ranks& ranks_ = Ranks::ofThisJob();
  int threads_;
  Work work_;
};

}  // namespace flockd
