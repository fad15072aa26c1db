#pragma once

#include <atomic>
#include <cstddef>

// A few megabytes are kept in reserve, and released when `new` fails on any thread. So a large
// allocation still throws, but the small ones at the end of a tick succeed, and so do those that
// report the failure. Any thread may call these functions.
namespace flockd {

// Allocates the reserve if it is missing. Returns false if that fails.
bool refillMemoryReserve() noexcept;

// Whether an allocation has failed since the last call.
bool hasAllocationFailed();

// While this object lives, a failed allocation also sets the flag. That stops the step in progress,
// which might not be able to finish without the reserve.
class AllocationFailureScope {
 public:
  explicit AllocationFailureScope(std::atomic<bool>& flag);
  AllocationFailureScope(const AllocationFailureScope&) = delete;
  AllocationFailureScope& operator=(const AllocationFailureScope&) = delete;
  ~AllocationFailureScope();
};

// Throws std::bad_alloc unless this many bytes could be allocated now. It does not count as a
// failed allocation.
void probeMemory(size_t bytes);

}  // namespace flockd
