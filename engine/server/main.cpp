#include <malloc.h>
#include <sys/eventfd.h>

#include <csignal>
#include <thread>

#include "common/command_line.h"
#include "common/error.h"
#include "common/json.h"
#include "common/limits.h"
#include "common/printer.h"
#include "common/system.h"
#include "engine/control/daemon_commands.h"
#include "engine/server/daemon.h"
#include "protocol/address.h"

namespace flockd {
namespace {

void declareOptions(CLI::App& app, DaemonOptions& options) {
  const auto option = [&](const char* name, const char* value, auto& target, const char* help) {
    return app.add_option(name, target, help)->type_name(value);
  };
  option("SCENARIO", "", options.scenario, "A file, or the name of a shipped scenario");
  option("--set", "KEY=VALUE", options.assignments, "Change a key of the scenario")
      ->allow_extra_args(false);
  option("--rate", "HZ", options.rate, "Ticks per second: 60 by default, 0 for as fast as possible")
      ->check(between(0, kMaxRate));
  app.add_flag("--paused", options.paused, "Start paused, and wait for `step` or `resume`");
  option("--threads", "T", options.threads, "The number of threads; one per core by default")
      ->check(between(0, 1024));
  option("--simd", "SET", options.simd,
         "The widest instruction set to use: avx512, avx2, sse4, neon or portable");
  option("--device", "NAME", options.device, "Compute on cpu, cuda (an NVIDIA GPU) or cuda-on-cpu");

  ListenOptions& listen = options.listen;
  option("--control", "ENDPOINT", listen.control,
         "ipc://PATH or tcp://ADDRESS:PORT; a private ipc socket by default");
  option("--keys", "DIR", listen.keys,
         "Accept only the clients that `flockctl keys` listed in this folder");
  option("--stream-port", "PORT", listen.stream_port,
         "The TCP port for frames; any free port by default")
      ->check(between(0, 65535));
  option("--events-port", "PORT", listen.events_port,
         "The TCP port for events; any free port by default")
      ->check(between(0, 65535));

  auto* run_dir = option("--run-dir", "DIR", options.run_dir,
                         "Keep the run here, not under ~/.local/state/flockd/runs");
  auto* resume =
      app.add_flag("--resume", options.resume, "Continue the last run, or the run in --run-dir");
  app.add_flag("--no-run-dir", options.no_run_dir, "Keep nothing on disk")
      ->excludes(run_dir, resume);
  option("--checkpoint-every", "SECONDS", options.checkpoint_seconds,
         "The time between checkpoints; 30 by default")
      ->check(between(0.01, 1e9));
  option("--disk-cap", "MIB", options.disk_cap_mib,
         "The size limit of the run folder; 4096 by default")
      ->check(between(0.01, 1e12));
}

void prepareProcess() {
  // A closed log or a file past its size limit is an error to report, not a reason to die.
  for (const int signal : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(signal, SIG_IGN));
  allowManySockets();
  fitAllocatorToLimits();
  // Otherwise the memory of each large reply goes back to the system, and is faulted in again.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);  // NOLINT(concurrency-mt-unsafe): there is one thread yet
  mallopt(M_TRIM_THRESHOLD, 64 << 20);  // NOLINT(concurrency-mt-unsafe)
}

// A pipe ends with the process that holds its other end, even one that is killed.
void stopAtEndOfInput() {
  std::thread([] {
    for (char byte = 0; TEMP_FAILURE_RETRY(read(STDIN_FILENO, &byte, 1)) > 0;) {
    }
    eventfd_write(stopSignals(), 1);
  }).detach();
}

int runProgram(int argc, char** argv) {
  CLI::App app("Runs one simulation, which viewers and scripts can watch and control.", "flockd");
  app.footer("Example:\n  flockd murmuration --set count=5000 &\n  flockview");
  DaemonOptions options;
  declareOptions(app, options);
  bool stop_on_eof = false;
  app.add_flag("--stop-on-eof", stop_on_eof, "Shut down when standard input is closed");
  bool check = false, json = false;
  app.add_flag("--check", check, "Only check the scenario and the options");
  app.add_flag("--json", json, kJsonOptionHelp);
  if (const std::optional<int> status = parseArguments(app, argc, argv)) return *status;
  if (options.listen.control.empty()) options.listen.control = defaultEndpoint();
  prepareProcess();
  if (stop_on_eof) stopAtEndOfInput();
  check ? Printer(json).print(checkDaemon(options)) : runDaemon(options);
  return 0;
}

}  // namespace
}  // namespace flockd

int main(int argc, char** argv) {
  return flockd::exitStatusOf("flockd", [&] { return flockd::runProgram(argc, argv); });
}
