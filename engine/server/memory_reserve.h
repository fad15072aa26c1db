#pragma once

#include <cstddef>

namespace flockd {

// Sets a few megabytes aside for the calling thread, unless it has them. They are given up when
// `new` fails on that thread. So a large allocation still throws, but the small ones that follow
// it, and those of bookkeeping, succeed.
void refillMemoryReserve() noexcept;

// Throws std::bad_alloc unless so much could be allocated now.
void requireMemory(size_t bytes);

}  // namespace flockd
