#pragma once

#include <functional>
#include <memory>

namespace flockd {

// A oneTBB arena that lasts, for a caller whose pieces of work are too short to make one each time.
class ThreadPool {
 public:
  // 0 means one thread for each core that the process may use. Throws InputError for too many.
  explicit ThreadPool(int threads);
  ~ThreadPool();

  void run(const std::function<void()>& work);

 private:
  struct Arena;
  std::unique_ptr<Arena> arena_;
};

}  // namespace flockd
