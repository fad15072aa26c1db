#include "engine/server/memory_reserve.h"

#include <sys/mman.h>

#include <cstdlib>
#include <new>

namespace flockd {
namespace {

constexpr size_t kReserveBytes = 8 << 20;

std::atomic<void*> reserve = nullptr;
std::atomic<bool> has_failed = false;
std::atomic<std::atomic<bool>*> failure_flag = nullptr;

// The new-handler. When it returns, the allocation is tried again.
void releaseReserve() {
  has_failed = true;
  if (std::atomic<bool>* flag = failure_flag) *flag = true;
  void* memory = reserve.exchange(nullptr);
  if (memory == nullptr) throw std::bad_alloc();
  munmap(memory, kReserveBytes);
}

}  // namespace

bool refillMemoryReserve() noexcept {
  if (reserve != nullptr) return true;
  std::set_new_handler(releaseReserve);
  // The same amount must also stay free, since ZeroMQ aborts if it finds no memory.
  void* memory =
      mmap(nullptr, 2 * kReserveBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return false;
  munmap(static_cast<char*>(memory) + kReserveBytes, kReserveBytes);
  if (void* other = reserve.exchange(memory)) munmap(other, kReserveBytes);
  return true;
}

bool hasAllocationFailed() { return has_failed.exchange(false); }

AllocationFailureScope::AllocationFailureScope(std::atomic<bool>& flag) { failure_flag = &flag; }
AllocationFailureScope::~AllocationFailureScope() { failure_flag = nullptr; }

void probeMemory(size_t bytes) {
  void* volatile block = std::malloc(bytes);  // volatile, or the compiler leaves the call out
  if (block == nullptr) throw std::bad_alloc();
  std::free(block);
}

}  // namespace flockd
