#pragma once

#include <unistd.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace flockd {

// Starts a program from the PATH, with these descriptors as its standard input and output. It leads
// a process group of its own, so Ctrl-C does not reach it. The caller must wait for it.
// If it cannot be started, this throws with `complaint` before the cause.
pid_t startProgram(std::vector<std::string> words, int input, int output, const char* complaint);

// Likewise, and waits. Gives what the program writes for this input, or nothing if it fails.
std::optional<std::string> filterThrough(std::vector<std::string> words, std::string_view input,
                                         const char* complaint);

}  // namespace flockd
