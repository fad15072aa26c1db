#include "engine/server/daemon.h"

#include <fmt/core.h>
#include <systemd/sd-daemon.h>

#include "common/error.h"
#include "common/log.h"
#include "engine/gpu/devices.h"
#include "engine/scenario/scenario.h"
#include "engine/server/control_thread.h"
#include "engine/server/memory_reserve.h"
#include "engine/server/startup_responder.h"
#include "engine/server/stepping_loop.h"
#include "engine/server/time_slice.h"
#include "engine/sim/execution/abandon.h"
#include "engine/sim/state/footprint.h"
#include "engine/store/recovery.h"

namespace flockd {
namespace fs = std::filesystem;
namespace {

constexpr double kDefaultRate = 60;

// A quarter of the memory is for the clients' queues. Beside the world there may be a checkpoint
// and a save on their way to the disk, and a save that is being loaded, as a file and as tables. A
// frame for a subscriber with a key takes about as much as that load.
constexpr MemoryPolicy kServingMemory{.share = 0.75, .copies = 4};

struct OpenRun {
  PositionedRun at;
  std::unique_ptr<RunStore> store;
};

RunStore::Policy policyFor(const DaemonOptions& options) {
  return {options.checkpoint_seconds, static_cast<uint64_t>(options.disk_cap_mib * (1 << 20)),
          options.run_dir.empty() ? defaultRunsFolder() : fs::path()};
}

void requireUnused(const RunFolder& folder) {
  if (folder.holdsRun()) {
    throw InputError(
        "exists",
        folder.path.string() + " already holds a run; add --resume, or choose another --run-dir");
  }
  if (fs::exists(folder.scenario())) {
    throw InputError("exists",
                     folder.scenario().string() + " would be replaced; choose another --run-dir");
  }
}

// If there is no run but a scenario is given, --resume starts a new run. A service needs that.
std::optional<RunFolder> runToResume(const DaemonOptions& options) {
  if (options.no_run_dir) return std::nullopt;
  const bool is_named = !options.run_dir.empty();
  const fs::path place = is_named ? fs::absolute(options.run_dir) : defaultRunsFolder();
  if (options.resume) {
    const std::vector<RunFolder> runs = is_named ? std::vector{RunFolder{place}} : runsIn(place);
    if (!runs.empty() && runs.front().holdsRun()) return runs.front();
    if (options.scenario.empty()) {
      throw InputError("no_run", fmt::format("there is no run to resume in {}", place.string()));
    }
  }
  if (is_named) requireUnused({place});
  return std::nullopt;
}

Descriptor lockOf(const RunFolder& folder) {
  Descriptor lock = folder.tryLock();
  if (lock.isOpen()) return lock;
  throw std::runtime_error(fmt::format("another flockd is using {}", folder.path.string()));
}

Hardware hardwareFor(const DaemonOptions& options) {
  return {simdNamed(options.simd), deviceNamed(options.device)};
}

// Resuming requires only the memory for stepping, so that every run that can fit is opened.
OpenRun resumeRun(const DaemonOptions& options, const RunFolder& folder,
                  const ReplayObserver& observer) {
  Descriptor lock = lockOf(folder);
  logInfo(fmt::format("resuming {}", folder.path.string()));
  if (!options.scenario.empty() || !options.assignments.empty()) {
    logWarning("a resumed run keeps its own settings: the scenario and --set are not used");
  }
  PositionedRun at = recoverRun(folder, hardwareFor(options), observer);
  at.position.rate = options.rate.value_or(at.position.rate);
  if (options.paused) at.position.paused = 1;
  auto store = std::make_unique<RunStore>(folder, std::move(lock), policyFor(options), at.position);
  return {std::move(at), std::move(store)};
}

std::unique_ptr<RunStore> createStore(const DaemonOptions& options, const Json& scenario,
                                      const RunPosition& start) {
  const RunStore::Policy policy = policyFor(options);
  const RunFolder folder = options.run_dir.empty() ? newRunIn(policy.other_runs)
                                                   : RunFolder{fs::absolute(options.run_dir)};
  fs::create_directories(folder.path);
  Descriptor lock = lockOf(folder);
  requireUnused(folder);  // again, now that no other daemon can come between
  beginRun(folder, scenario, start);
  logInfo(fmt::format("keeping the run in {}", folder.path.string()));
  return std::make_unique<RunStore>(folder, std::move(lock), policy, start);
}

OpenRun startRun(const DaemonOptions& options, const Json& scenario) {
  const RunPosition start{.rate = options.rate.value_or(kDefaultRate),
                          .paused = options.paused ? 1U : 0U};
  const MemoryScope memory(kServingMemory);
  PositionedRun at{Run(scenario, hardwareFor(options)), start};
  try {
    return {std::move(at), options.no_run_dir ? nullptr : createStore(options, scenario, start)};
  } catch (const std::system_error& error) {
    throw StorageError(fmt::format("{}; choose another --run-dir, or --no-run-dir", error.what()));
  }
}

class Daemon {
 public:
  Daemon(Listener& listener, Mailbox& mailbox, const std::string& device)
      : listener_(listener),
        mailbox_(mailbox),
        allocation_failure_(mailbox.stepFlag()),
        counters_(device) {}

  void run(const std::function<OpenRun(const ReplayObserver&)>& open_run) {
    std::optional<PositionedRun> at = start(open_run);
    if (!at) return logInfo("stopped before the run was ready");
    const std::string ready = fmt::format(
        "ready at {}: {} agents, tick {}{}", listener_.control_endpoint, at->run.world().count(),
        at->run.world().tick(), at->position.paused != 0 ? ", paused" : "");
    logWarningsOf(at->run);
    const MemoryScope memory(kServingMemory);
    Publisher publisher(listener_.stream, listener_.events);
    SteppingLoop loop(std::move(*at), mailbox_, counters_, publisher, store_.get());
    openControl();
    logInfo(ready);
    sd_notify(0, "READY=1");
    loop.run();
    sd_notify(0, "STOPPING=1");
    logInfo(fmt::format("stopped at tick {}", counters_.tick()));
    control_.reset();  // the last replies do not wait for a large world to be freed
  }

 private:
  // Gives nothing if `shutdown` came before the run was ready.
  std::optional<PositionedRun> start(
      const std::function<OpenRun(const ReplayObserver&)>& open_run) {
    StartupResponder responder(mailbox_, [this] { openControl(); });
    const auto observe = [&](const PositionedRun& now, const RunPosition& end) {
      counters_.noteState({.tick = now.run.world().tick(), .rate = end.rate, .paused = end.paused},
                          now.run.world().count());
      responder.expectTick(end.tick);
    };
    std::optional<OpenRun> opened;
    unlessAbandoned(responder.abandon(), [&] { opened = open_run(observe); });
    const bool was_paused = responder.finish();
    if (*responder.abandon()) return std::nullopt;
    store_ = std::move(opened->store);
    if (was_paused) opened->at.position.paused = 1;
    return std::move(opened->at);
  }

  void openControl() {
    if (!control_) control_.emplace(listener_, mailbox_, counters_);
  }

  Listener& listener_;
  Mailbox& mailbox_;
  AllocationFailureScope allocation_failure_;
  std::unique_ptr<RunStore> store_;
  StatusCounters counters_;
  std::optional<ControlThread> control_;
};

}  // namespace

Json checkDaemon(const DaemonOptions& options) {
  checkListenOptions(options.listen);
  const Hardware hardware = hardwareFor(options);
  Json report = {{"ok", true}, {"control", options.listen.control}};
  if (const std::optional<RunFolder> folder = runToResume(options)) {
    report["resume"] = folder->path.string();
  } else {
    report["scenario"] = loadScenario(options.scenario, options.assignments);
    const MemoryScope memory(kServingMemory);
    // Some faults show only once the agents are placed.
    logWarningsOf(Run(report["scenario"], hardware));
  }
  return report;
}

void runDaemon(const DaemonOptions& options) {
  checkListenOptions(options.listen);
  const std::optional<RunFolder> resumed = runToResume(options);
  const Json scenario = resumed ? Json() : loadScenario(options.scenario, options.assignments);
  askForTimeSlice(kAnsweringSlice);   // for ZeroMQ's threads
  Listener listener(options.listen);  // first, so that a second daemon leaves no folder behind
  Mailbox mailbox;                    // outlives the store, whose threads answer through it
  askForTimeSlice(kSteppingSlice);
  withThreads(options.threads, [&] {
    Daemon(listener, mailbox, options.device).run([&](const ReplayObserver& observer) {
      return resumed ? resumeRun(options, *resumed, observer) : startRun(options, scenario);
    });
  });
}

}  // namespace flockd
