#pragma once

#include <atomic>
#include <cstddef>

// Some megabytes are held back, and given up when `new` fails on any thread. So a large allocation
// still throws, but the small ones at the end of a tick succeed, and so do those that report the
// failure. Any thread may call these.
namespace flockd {

// Returns whether the reserve is held, now or again.
bool refillMemoryReserve() noexcept;

// Whether an allocation has failed since the last call.
bool hasAllocationFailed();

// While it lives, a failure also sets this flag, so that no step begins its end without the
// reserve.
class AllocationFailureScope {
 public:
  explicit AllocationFailureScope(std::atomic<bool>& flag);
  AllocationFailureScope(const AllocationFailureScope&) = delete;
  AllocationFailureScope& operator=(const AllocationFailureScope&) = delete;
  ~AllocationFailureScope();
};

// Throws std::bad_alloc unless so much could be allocated now. That is no failure.
void probeMemory(size_t bytes);

}  // namespace flockd
