#pragma once

#include <cstddef>

// Thousands of small worlds fit in no cache, and a step of one would wait for each of its parts in
// turn. So whoever steps them in order asks for the next ones early.
namespace flockd {

struct WorldState;

inline void prefetchBytes(const void* first, size_t size) {
  constexpr size_t kCacheLineBytes = 64;
  for (size_t at = 0; at < size; at += kCacheLineBytes)
    __builtin_prefetch(static_cast<const char*>(first) + at, /*for writing*/ 1);
}

// Each depth, from 0 on, follows the pointers that the one before has fetched.
constexpr int kPrefetchDepths = 3;
void prefetch(const WorldState& state, int depth);

}  // namespace flockd
