#pragma once

#include <atomic>
#include <functional>

namespace flockd {

// While it lives, this thread's work on a world gives up soon after the flag turns true. It then
// throws an InputError with the code "abandoned", and nothing has changed. Null lets work finish.
class AbandonScope {
 public:
  explicit AbandonScope(const std::atomic<bool>* flag);
  AbandonScope(const AbandonScope&) = delete;
  AbandonScope& operator=(const AbandonScope&) = delete;
  ~AbandonScope();

  static const std::atomic<bool>* current();

 private:
  const std::atomic<bool>* outer_;
};

// Does the work within such a scope, and returns false if it gave up.
bool unlessAbandoned(const std::atomic<bool>* flag, const std::function<void()>& work);

[[noreturn]] void throwAbandoned();

// Any loop that can take long calls this. A hot one keeps the flag at hand.
inline void stopIfAbandoned(const std::atomic<bool>* flag = AbandonScope::current()) {
  if (flag != nullptr && flag->load(std::memory_order_relaxed)) throwAbandoned();
}

}  // namespace flockd
