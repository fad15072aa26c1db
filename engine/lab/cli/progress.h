#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace flockd {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

// A line on standard error with the time remaining. Silent unless that is a terminal.
class ProgressLine {
 public:
  ProgressLine(std::string unit, uint64_t total);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  // Cheap enough to call for every step. One thread at a time.
  void show(uint64_t done);

 private:
  std::string unit_;
  uint64_t total_;
  bool on_terminal_;
  Stopwatch watch_;
  double shown_at_ = 0;
};

}  // namespace flockd
