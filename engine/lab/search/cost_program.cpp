#include "engine/lab/search/cost_program.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <poll.h>
#include <sys/wait.h>
#include <tbb/enumerable_thread_specific.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <memory>
#include <system_error>

#include "common/error.h"
#include "common/process.h"
#include "common/system.h"
#include "engine/lab/cli/progress.h"

namespace flockd {
namespace {

struct Pipe {
  Descriptor reader, writer;

  Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    }
    reader = Descriptor(ends[0]);
    writer = Descriptor(ends[1]);
  }
};

class CostProgram {
 public:
  // We keep the reading end of its input, so that writing to a dead program raises no SIGPIPE.
  CostProgram(std::string command, double timeout, const std::atomic<bool>* interrupt)
      : command_(std::move(command)), timeout_(timeout), interrupt_(interrupt) {
    child_ = startProgram({"/bin/sh", "-c", command_}, input_.reader.number(),
                          output_.writer.number(), "cannot run /bin/sh");
    output_.writer = Descriptor();
    fcntl(input_.writer.number(), F_SETFL, O_NONBLOCK);
  }

  CostProgram(const CostProgram&) = delete;
  CostProgram& operator=(const CostProgram&) = delete;
  ~CostProgram() { end(); }

  optimize::Cost costOf(std::span<const double> point) {
    std::string question = fmt::format("{}\n", fmt::join(point, " ")), answer;
    const Stopwatch watch;
    while (answer.find('\n') == std::string::npos && answer.size() < kLongestAnswer) {
      if (*interrupt_) return {};
      if (watch.seconds() > timeout_) {
        throw failure(
            fmt::format("gave no cost within {} s; it must flush each line that it "
                        "prints, and --timeout allows it longer",
                        timeout_));
      }
      exchange(question, answer);
    }
    char* rest = nullptr;
    const double value = std::strtod(answer.c_str(), &rest);
    if (rest == answer.c_str() || rest[std::strspn(rest, " \t\r\n")] != '\0') {
      answer.erase(answer.find_last_not_of('\n') + 1);
      throw failure(fmt::format("printed '{}' where one number was expected", excerpt(answer)));
    }
    return value;
  }

 private:
  static constexpr size_t kLongestAnswer = 4096;

  // Sends what it can of the question, or waits a moment for more of the answer.
  void exchange(std::string& question, std::string& answer) {
    constexpr int kMomentMs = 50;
    std::array<pollfd, 2> ready = {pollfd{output_.reader.number(), POLLIN},
                                   pollfd{question.empty() ? -1 : input_.writer.number(), POLLOUT}};
    if (poll(ready.data(), ready.size(), kMomentMs) <= 0) return;
    if (ready[0].revents == 0) {
      const ssize_t sent = write(input_.writer.number(), question.data(), question.size());
      question.erase(0, std::max<ssize_t>(sent, 0));
      return;
    }
    std::array<char, kLongestAnswer> bytes;
    const ssize_t count = read(output_.reader.number(), bytes.data(), bytes.size());
    if (count <= 0) throw failure(howItEnded() + " before it gave a cost");
    answer.append(bytes.data(), count);
    // If this output were read as the answer, every later cost would belong to the wrong point.
    if (!question.empty()) {
      throw failure(fmt::format("printed '{}' before it was given a point",
                                excerpt(answer.substr(0, answer.find('\n')))));
    }
  }

  // Gives it a second to finish its own files once its input is closed. Returns its wait status.
  int end() {
    constexpr double kGraceSeconds = 1;
    if (child_ == 0) return 0;
    input_.writer = Descriptor();
    siginfo_t ended{};
    for (const Stopwatch watch; ended.si_pid == 0 && watch.seconds() < kGraceSeconds;
         usleep(1000)) {
      waitid(P_PID, child_, &ended, WEXITED | WNOHANG | WNOWAIT);
    }
    kill(-child_, SIGKILL);  // its whole group, so that no child of its own stays behind
    int status = 0;
    waitpid(std::exchange(child_, 0), &status, 0);
    return status;
  }

  std::string howItEnded() {
    const int status = end();
    return WIFEXITED(status) ? fmt::format("ended with status {}", WEXITSTATUS(status))
                             : fmt::format("was ended by signal {}", WTERMSIG(status));
  }

  std::runtime_error failure(const std::string& what) const {
    return std::runtime_error(fmt::format("the program '{}' {}", excerpt(command_), what));
  }

  std::string command_;
  double timeout_;
  const std::atomic<bool>* interrupt_;
  Pipe input_, output_;
  pid_t child_ = 0;
};

}  // namespace

optimize::PointCost programCost(const std::string& command, double timeout_seconds,
                                const std::atomic<bool>& interrupt) {
  if (timeout_seconds <= 0) throw InputError("usage", "--timeout must be above 0");
  const auto copies =
      std::make_shared<tbb::enumerable_thread_specific<std::unique_ptr<CostProgram>>>();
  return [=, flag = &interrupt](std::span<const double> point) {
    // The process is owned here while it works, so that one that fails is ended and never used
    // again.
    std::unique_ptr<CostProgram> program = std::move(copies->local());
    if (!program) program = std::make_unique<CostProgram>(command, timeout_seconds, flag);
    const optimize::Cost cost = program->costOf(point);
    copies->local() = std::move(program);
    return cost;
  };
}

}  // namespace flockd
