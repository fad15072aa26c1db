#include "engine/c/flockd/flockd.h"

#include <fmt/core.h>

#include <array>
#include <cfenv>
#include <cstdio>
#include <filesystem>
#include <optional>

#include "common/error.h"
#include "common/json.h"
#include "engine/control/run.h"
#include "engine/scenario/scenario.h"
#include "engine/sim/execution/execution.h"
#include "engine/sim/execution/thread_pool.h"
#include "engine/sim/state/id_order.h"

struct flockd_world {
  flockd::ThreadPool pool;
  std::optional<flockd::Run> run;
  std::string reply;
};

namespace flockd {
namespace {

// Of a fixed size, so that reporting a lack of memory needs none.
thread_local std::array<char, 4096> last_error;

// Games often flush tiny numbers to zero or trap on NaN. That would change a run, or end it.
class DefaultFloatingPoint {
 public:
  DefaultFloatingPoint() {
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;
  ~DefaultFloatingPoint() { std::fesetenv(&callers_); }

 private:
  std::fenv_t callers_{};
};

// Gives what `work` returns, or `failure` if it throws.
template <class Result>
Result guarded(Result failure, const auto& work) noexcept {
  const auto keep = [](const char* message) {
    std::snprintf(last_error.data(), last_error.size(), "%s", message);
  };
  const DefaultFloatingPoint floating_point;
  try {
    return work();
  } catch (const std::bad_alloc&) {
    keep("there is not enough memory for that");
  } catch (const std::exception& error) {
    keep(error.what());
  }
  return failure;
}

template <class T>
T* required(T* argument, const char* name) {
  if (argument == nullptr) throw InputError("usage", fmt::format("the {} is NULL", name));
  return argument;
}

// As guarded(), for work on a world's run, which it does on that world's threads.
template <class Result>
Result withRun(flockd_world* world, Result failure, const auto& work) noexcept {
  return guarded(failure, [&] {
    Result result = failure;
    const auto on_pool = [&] { result = work(*world->run); };
    required(world, "world")->pool.run(std::cref(on_pool));
    return result;
  });
}

const char* withJsonReply(flockd_world* world, const auto& work) noexcept {
  return withRun<const char*>(world, nullptr, [&](Run& run) {
    world->reply = toText(work(run));
    return world->reply.c_str();
  });
}

Json scenarioFrom(const std::string& argument) {
  std::error_code too_long;
  const bool is_json =
      argument.find('{') != std::string::npos && !std::filesystem::exists(argument, too_long);
  return is_json ? completeScenario(parseJson(argument), {}) : loadScenario(argument);
}

void store(float* buffer, size_t agent, const auto& vector) {
  for (int axis = 0; axis < 3; ++axis) buffer[3 * agent + axis] = static_cast<float>(vector[axis]);
}

// Calls visit(table, row, rank by id) for every agent, on all threads.
void forEachAgent(const World& world, const auto& visit) {
  const std::vector<const Agents*> tables = world.tables();
  const std::vector<uint32_t> ranks = ranksById(tables);
  size_t first = 0;
  for (const Agents* table : tables) {
    inParallel(table->size(), 4096, [&](size_t begin, size_t end) {
      for (size_t row = begin; row < end; ++row) visit(*table, row, ranks[first + row]);
    });
    first += table->size();
  }
}

}  // namespace
}  // namespace flockd

using flockd::Json;
using flockd::Run;

const char* flockd_version() { return FLOCKD_VERSION; }

const char* flockd_error() { return flockd::last_error.data(); }

flockd_world* flockd_create(const char* scenario, int threads) {
  return flockd::guarded<flockd_world*>(nullptr, [&] {
    std::unique_ptr<flockd_world> world(new flockd_world{flockd::ThreadPool(threads)});
    world->pool.run(
        [&] { world->run.emplace(flockd::scenarioFrom(flockd::required(scenario, "scenario"))); });
    return world.release();
  });
}

void flockd_destroy(flockd_world* world) { delete world; }

const char* flockd_command(flockd_world* world, const char* command) {
  return flockd::withJsonReply(world, [&](Run& run) {
    Json reply = run.apply(flockd::parseJson(flockd::required(command, "command")));
    reply["ok"] = true;
    reply["tick"] = run.world().tick();
    return reply;
  });
}

int flockd_step(flockd_world* world) {
  return flockd::withRun(world, -1, [](Run& run) {
    run.step();
    return 0;
  });
}

const char* flockd_news(flockd_world* world) {
  return flockd::withJsonReply(world, [](const Run& run) {
    return Json{{"events", run.events()}, {"warnings", run.warnings()}};
  });
}

int64_t flockd_count(flockd_world* world) {
  return flockd::withRun<int64_t>(world, -1, [](const Run& run) { return run.world().count(); });
}

int64_t flockd_read(flockd_world* world, size_t capacity, float* positions, float* velocities,
                    uint32_t* ids, uint32_t* species) {
  return flockd::withRun<int64_t>(world, -1, [&](const Run& run) {
    if (run.world().count() > capacity) {
      throw flockd::InputError("limit", fmt::format("there are {} agents, but the capacity is {}",
                                                    run.world().count(), capacity));
    }
    const flockd::Space space = run.world().space();
    flockd::forEachAgent(run.world(), [&](const flockd::Agents& table, size_t row, size_t rank) {
      if (positions != nullptr)
        flockd::store(positions, rank, space.origin() + space.point(table.placeOf(row)));
      if (velocities != nullptr) flockd::store(velocities, rank, table.velocityOf(row));
      if (ids != nullptr) ids[rank] = table.id[row];
      if (species != nullptr) species[rank] = table.species[row];
    });
    return run.world().count();
  });
}
