#include "common/limits.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>
#include <map>

namespace flockd {
namespace {

namespace fs = std::filesystem;

GroupLimits limitsOf(const std::string& groups, const std::map<std::string, std::string>& files) {
  const fs::path root = fs::temp_directory_path() / ("flockd-limits-" + std::to_string(getpid()));
  const auto write = [](const fs::path& path, const std::string& text) {
    fs::create_directories(path.parent_path());
    std::ofstream(path) << text << '\n';
  };
  write(root / "proc/self/cgroup", groups);
  for (const auto& [name, text] : files) write(root / "sys/fs/cgroup" / name, text);
  const GroupLimits limits = readGroupLimits(root);
  fs::remove_all(root);
  return limits;
}

TEST(GroupLimits, TheTightestOfAGroupAndItsParentsHolds) {
  const GroupLimits limits = limitsOf("0::/class/pupil", {{"class/memory.max", "5000000"},
                                                          {"class/cpu.max", "max 100000"},
                                                          {"class/pids.max", "40"},
                                                          {"class/pupil/memory.max", "max"},
                                                          {"class/pupil/cpu.max", "250000 100000"},
                                                          {"other/memory.max", "7"}});
  EXPECT_EQ(limits.memory_bytes, 5'000'000);
  EXPECT_EQ(limits.cores, 3);
  EXPECT_EQ(limits.tasks, 40);
}

TEST(GroupLimits, AVersion1ContainerHasItsOwnAtTheTop) {
  const GroupLimits limits = limitsOf("4:memory:/docker/1f\n2:cpu,cpuacct:/docker/1f",
                                      {{"memory/memory.limit_in_bytes", "9000"},
                                       {"cpu,cpuacct/cpu.cfs_quota_us", "50000"},
                                       {"cpu,cpuacct/cpu.cfs_period_us", "100000"}});
  EXPECT_EQ(limits.memory_bytes, 9000);
  EXPECT_EQ(limits.cores, 1);
}

TEST(GroupLimits, AQuotaOfMinusOneIsNone) {
  const GroupLimits limits =
      limitsOf("1:cpu:/", {{"cpu/cpu.cfs_quota_us", "-1"}, {"cpu/cpu.cfs_period_us", "100000"}});
  EXPECT_EQ(limits.cores, UINT64_MAX);
  EXPECT_EQ(limits.memory_bytes, UINT64_MAX);
}

}  // namespace
}  // namespace flockd
