#include "engine/server/time_slice.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

namespace flockd {

void askForTimeSlice(std::chrono::microseconds slice) {
  struct {  // sched_attr, whose header clashes with the C library's
    uint32_t size, policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t runtime, deadline, period;
  } attributes{};
  if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0) return;
  attributes.runtime = std::chrono::nanoseconds(slice).count();
  syscall(SYS_sched_setattr, 0, &attributes, 0);
}

}  // namespace flockd
