#pragma once

#include <cstdint>
#include <filesystem>

// What this process may really use, which in a container or under ulimit is less than the machine.
namespace flockd {

// The tightest limits of a process's control group and of those above it, in version 1 or 2.
struct GroupLimits {
  uint64_t memory_bytes = UINT64_MAX;
  uint64_t cores = UINT64_MAX;  // the CPU quota, rounded up
  uint64_t tasks = UINT64_MAX;
};

// From proc/self/cgroup and sys/fs/cgroup below `root`.
GroupLimits readGroupLimits(const std::filesystem::path& root = "/");

// The bytes that it may allocate: the least that the machine, its rlimits and its group allow,
// less what the program itself takes.
uint64_t memoryLimit();

// The memory that it takes now.
uint64_t residentBytes();

// Under `ulimit -v`, stops the allocator from reserving 64 MiB for each thread. Call it first.
void fitAllocatorToLimits();

// The most threads that it can start for computing, and the most that its CPU quota keeps busy.
int threadLimit();
int coreLimit();

}  // namespace flockd
