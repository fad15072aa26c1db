#pragma once

#include <string>
#include <vector>

// Checks to make before long work. Empty paths, devices and pipes are passed over.
namespace flockd {

// Refuses paths that would replace each other.
void requireDistinctFiles(const std::vector<std::string>& paths);

// Throws now what writing the file would throw after the work.
void checkWritable(const std::string& path);

}  // namespace flockd
