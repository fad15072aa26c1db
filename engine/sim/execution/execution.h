#pragma once

#include <functional>
#include <string_view>

// How a world is computed. Nothing here changes a bit of the result.
namespace flockd {

enum class Simd { kPortable, kSse4, kAvx2, kAvx512, kNeon };

std::string_view simdName(Simd simd);
Simd simdNamed(std::string_view name);  // throws InputError

// The widest instruction set that this processor has, up to the width of the ceiling. Any ceiling
// works on any processor: kSse4 gives NEON on ARM, and kNeon gives SSE4 on x86-64.
Simd availableSimd(Simd ceiling = Simd::kAvx512);

// A world uses the threads of the oneTBB arena that it is called from. This runs `work` in an
// arena of so many threads; 0 means one for each core that the process may use.
void withThreads(int threads, const std::function<void()>& work);

void spreadOverThreads(size_t count, size_t grain, const std::function<void(size_t, size_t)>& work);

// Calls work(begin, end) on pieces of [0, count), on the arena's threads. A count of `grain` or
// less stays on this thread. Each piece is within this thread's AbandonScope.
template <class Work>
void inParallel(size_t count, size_t grain, const Work& work) {
  if (count <= grain) return work(size_t{0}, count);
  spreadOverThreads(count, grain, std::cref(work));
}

}  // namespace flockd
