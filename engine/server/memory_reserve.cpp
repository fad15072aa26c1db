#include "engine/server/memory_reserve.h"

#include <cstdlib>
#include <memory>
#include <new>

namespace flockd {
namespace {

constexpr size_t kReserveBytes = size_t{4} << 20;

// From malloc(), whose failure does not call the handler.
thread_local std::unique_ptr<void, decltype([](void* block) { std::free(block); })> reserve;

void giveUpReserve() {
  if (!reserve) throw std::bad_alloc();
  reserve.reset();
}

}  // namespace

void refillMemoryReserve() noexcept {
  if (reserve) return;
  reserve.reset(std::malloc(kReserveBytes));
  std::set_new_handler(giveUpReserve);
}

void requireMemory(size_t bytes) {
  void* volatile block = std::malloc(bytes);  // volatile, or the compiler leaves the call out
  if (block == nullptr) throw std::bad_alloc();
  std::free(block);
}

}  // namespace flockd
