#include "common/temp_file.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <memory>
#include <utility>

namespace flockd {
namespace {

constexpr size_t kMostTempFiles = 256;

// A signal handler can take no lock. Whoever swaps a name out of its slot owns it.
std::array<std::atomic<const std::string*>, kMostTempFiles> temp_file_names;

void catchEndingSignals() {
  constexpr std::array kHarmless = {SIGCHLD, SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGWINCH};
  struct sigaction ending {};
  ending.sa_handler = endBySignal;
  for (int signal = 1; signal < NSIG; ++signal) {
    struct sigaction present {};
    if (std::ranges::count(kHarmless, signal) == 0 && sigaction(signal, nullptr, &present) == 0 &&
        present.sa_handler == SIG_DFL) {
      sigaction(signal, &ending, nullptr);
    }
  }
}

}  // namespace

TempFile::TempFile(std::filesystem::path path) : path_(std::move(path)) {
  catchEndingSignals();
  auto name = std::make_unique<const std::string>(absolute(path_).string());
  for (auto& slot : temp_file_names) {
    if (const std::string* vacant = nullptr; slot.compare_exchange_strong(vacant, name.get())) {
      listed_ = &slot;
      std::ignore = name.release();
      return;
    }
  }
  throw std::runtime_error("too many files are being written at once");
}

TempFile::~TempFile() {
  if (listed_ == nullptr) return;
  unlink(path_.c_str());
  unlist();
}

void TempFile::renameTo(const std::filesystem::path& name) {
  std::filesystem::rename(path_, name);
  unlist();
}

void TempFile::unlist() { delete std::exchange(listed_, nullptr)->exchange(nullptr); }

void endBySignal(int signal) {
  // A second signal, on any thread, must not cut the removal short.
  static std::atomic_flag ending;
  if (ending.test_and_set()) return;
  for (auto& slot : temp_file_names) {
    if (const std::string* name = slot.exchange(nullptr)) unlink(name->c_str());
  }
  std::ignore = std::signal(signal, SIG_DFL);
  std::ignore = std::raise(signal);
}

}  // namespace flockd
