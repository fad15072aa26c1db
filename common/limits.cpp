#include "common/limits.h"

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

namespace flockd {
namespace fs = std::filesystem;
namespace {

constexpr uint64_t kProgramBytes = 32 << 20;
constexpr uint64_t kProgramAddressBytes = 160 << 20;  // with its libraries and its threads' stacks
constexpr uint64_t kWorkerStackBytes = 4 << 20, kOwnThreads = 12;

uint64_t softLimit(int resource) {
  rlimit limit{};
  getrlimit(resource, &limit);
  return limit.rlim_cur;
}

uint64_t without(uint64_t total, uint64_t part) { return total - std::min(total, part); }

int asThreads(uint64_t count) {
  return static_cast<int>(std::clamp<uint64_t>(count, 1, INT32_MAX));
}

// No file, "max" and -1 all mean no limit.
uint64_t numberIn(const fs::path& file, int index = 0) {
  std::ifstream text(file);
  int64_t number = 0;
  for (int i = 0; i <= index; ++i) text >> number;
  return text && number > 0 ? number : UINT64_MAX;
}

uint64_t coresOf(uint64_t quota, uint64_t period) {
  return quota == UINT64_MAX ? quota : (quota - 1) / period + 1;
}

void tighten(GroupLimits& limits, const fs::path& group) {
  limits.memory_bytes = std::min({limits.memory_bytes, numberIn(group / "memory.max"),
                                  numberIn(group / "memory.limit_in_bytes")});
  limits.cores = std::min(
      {limits.cores, coresOf(numberIn(group / "cpu.max"), numberIn(group / "cpu.max", 1)),
       coresOf(numberIn(group / "cpu.cfs_quota_us"), numberIn(group / "cpu.cfs_period_us"))});
  limits.tasks = std::min(limits.tasks, numberIn(group / "pids.max"));
}

const GroupLimits& ownGroupLimits() {
  static const GroupLimits kLimits = readGroupLimits();
  return kLimits;
}

}  // namespace

GroupLimits readGroupLimits(const fs::path& root) {
  GroupLimits limits;
  std::ifstream lines(root / "proc/self/cgroup");  // each is NUMBER:CONTROLLERS:PATH
  for (std::string number, controllers, path; std::getline(lines, number, ':') &&
                                              std::getline(lines, controllers, ':') &&
                                              std::getline(lines, path);) {
    // A container sees its own group at the top, whatever the path says.
    fs::path group = root / "sys/fs/cgroup" / controllers;
    tighten(limits, group);
    for (const fs::path& part : fs::path(path).relative_path()) tighten(limits, group /= part);
  }
  return limits;
}

uint64_t memoryLimit() {
  static const uint64_t kResident = std::min<uint64_t>(
      sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), ownGroupLimits().memory_bytes);
  const uint64_t reserved = std::min(softLimit(RLIMIT_AS), softLimit(RLIMIT_DATA));
  // Under a tiny limit, a small flock is still worth a try.
  return std::max(std::min(without(kResident, kProgramBytes),
                           without(reserved - reserved / 16, kProgramAddressBytes)),
                  kProgramBytes / 2);
}

uint64_t residentBytes() {
  uint64_t all_pages = 0, resident_pages = 0;
  std::ifstream("/proc/self/statm") >> all_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

void fitAllocatorToLimits() {
  if (softLimit(RLIMIT_AS) != RLIM_INFINITY)
    mallopt(M_ARENA_MAX, 1);  // NOLINT(concurrency-mt-unsafe): there is one thread yet
}

int threadLimit() {
  const uint64_t tasks = std::min(softLimit(RLIMIT_NPROC), ownGroupLimits().tasks);
  const uint64_t reserved = std::min(softLimit(RLIMIT_AS), softLimit(RLIMIT_DATA));
  return asThreads(std::min(without(tasks, kOwnThreads), reserved / 16 / kWorkerStackBytes));
}

int coreLimit() { return std::min(asThreads(ownGroupLimits().cores), threadLimit()); }

}  // namespace flockd
