#pragma once

#include <chrono>

namespace flockd {

// Since Linux 6.12, a thread that wakes goes ahead of any with a longer time slice; its share of
// the processor stays the same. That gets replies out while the step uses every core.
constexpr std::chrono::microseconds kAnsweringSlice{100}, kSteppingSlice{20'000};

// Sets the time slice of this thread and of the threads that it starts. Older kernels ignore it.
void askForTimeSlice(std::chrono::microseconds slice);

}  // namespace flockd
