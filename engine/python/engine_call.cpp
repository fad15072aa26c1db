#include "engine/python/engine_call.h"

#include <pybind11/pybind11.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "engine/sim/execution/abandon.h"

namespace flockd {
namespace {

std::atomic<bool> is_interrupted = false;
struct sigaction handler_of_python;

// Python only notes a signal, for when it next runs. This tells the engine too.
class InterruptScope {
 public:
  InterruptScope() {
    is_interrupted = false;
    sigaction(SIGINT, nullptr, &handler_of_python);
    const auto handler = handler_of_python.sa_handler;
    is_on_ =
        handler != SIG_IGN && handler != SIG_DFL && (handler_of_python.sa_flags & SA_SIGINFO) == 0;
    struct sigaction own = handler_of_python;
    own.sa_handler = [](int signal) {
      handler_of_python.sa_handler(signal);
      is_interrupted = true;
    };
    if (is_on_) sigaction(SIGINT, &own, nullptr);
  }
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;
  ~InterruptScope() {
    if (is_on_) sigaction(SIGINT, &handler_of_python, nullptr);
  }

 private:
  bool is_on_;
};

// When the interpreter is ending, it ends a daemon thread that asks for the GIL. The frames above
// would then free objects without it, so the thread waits here for the process to end.
void takeGil(PyThreadState* thread) {
  struct Trap {
    ~Trap() {
      while (is_set) pause();
    }
    bool is_set = true;
  } trap;
  PyEval_RestoreThread(thread);
  trap.is_set = false;
}

bool finishesWithoutGil(const std::atomic<bool>* flag, const std::function<void()>& work) {
  PyThreadState* const thread = PyEval_SaveThread();
  std::exception_ptr failure;
  bool has_finished = false;
  try {
    has_finished = unlessAbandoned(flag, work);
  } catch (...) {
    failure = std::current_exception();
  }
  takeGil(thread);
  if (failure) std::rethrow_exception(failure);
  return has_finished;
}

}  // namespace

void callEngine(bool gives_way, const std::function<void()>& work) {
  // Python handles signals on its main thread alone.
  thread_local const bool is_main_thread = gettid() == getpid();
  if (!gives_way || !is_main_thread) {
    finishesWithoutGil(nullptr, work);
    return;
  }
  for (bool has_finished = false; !has_finished;) {
    if (PyErr_CheckSignals() != 0) throw pybind11::error_already_set();
    const InterruptScope scope;
    has_finished = finishesWithoutGil(&is_interrupted, work);
  }
}

}  // namespace flockd
