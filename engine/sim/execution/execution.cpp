#include "engine/sim/execution/execution.h"

#include <hwy/targets.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <array>

#include "common/error.h"
#include "engine/sim/execution/abandon.h"
#include "engine/sim/execution/thread_pool.h"

namespace flockd {
namespace {

struct InstructionSet {
  std::string_view name;
  int vector_bits;
  int64_t highway_target;
};

// In the order of the enum Simd.
constexpr std::array<InstructionSet, 5> kInstructionSets = {{{"portable", 0, 0},
                                                             {"sse4", 128, HWY_SSE4},
                                                             {"avx2", 256, HWY_AVX2},
                                                             {"avx512", 512, HWY_AVX3},
                                                             {"neon", 128, HWY_NEON}}};

const InstructionSet& instructionSet(Simd simd) {
  return kInstructionSets[static_cast<size_t>(simd)];
}

}  // namespace

std::string_view simdName(Simd simd) { return instructionSet(simd).name; }

Simd simdNamed(std::string_view name) {
  std::array<std::string_view, kInstructionSets.size()> names;
  std::ranges::transform(kInstructionSets, names.begin(), &InstructionSet::name);
  const auto* found = std::ranges::find(names, name);
  if (found == names.end()) throw unknownName("simd", name, {names.begin(), names.end()});
  return static_cast<Simd>(found - names.begin());
}

Simd availableSimd(Simd ceiling) {
  // Every aarch64 processor has NEON, the static target there, but Highway reports it only together
  // with AES, which no kernel uses.
  static const int64_t supported = (hwy::SupportedTargets() | HWY_STATIC_TARGET) & HWY_TARGETS;
  for (size_t index = kInstructionSets.size() - 1; index > 0; --index) {
    const InstructionSet& set = kInstructionSets[index];
    if ((supported & set.highway_target) != 0 &&
        set.vector_bits <= instructionSet(ceiling).vector_bits) {
      return static_cast<Simd>(index);
    }
  }
  return Simd::kPortable;
}

void withThreads(int threads, const std::function<void()>& work) { ThreadPool(threads).run(work); }

void spreadOverThreads(size_t count, size_t grain,
                       const std::function<void(size_t, size_t)>& work) {
  const std::atomic<bool>* abandon = AbandonScope::current();
  // Isolated, so that a thread that waits here takes up no other world's work.
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(tbb::blocked_range<size_t>(0, count, grain), [&](const auto& range) {
      const AbandonScope scope(abandon);
      work(range.begin(), range.end());
    });
  });
}

}  // namespace flockd
