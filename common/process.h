#pragma once

#include <unistd.h>

#include <string>
#include <vector>

namespace flockd {

// Starts a program from the PATH, with these descriptors as its standard input and output. It leads
// a process group of its own, so Ctrl-C does not reach it. The caller must wait for it.
// If it cannot be started, this throws with `complaint` before the cause.
pid_t startProgram(std::vector<std::string> words, int input, int output, const char* complaint);

}  // namespace flockd
