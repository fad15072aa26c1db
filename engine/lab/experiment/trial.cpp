#include "engine/lab/experiment/trial.h"

#include <fmt/core.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

#include "common/error.h"
#include "common/files.h"
#include "common/json.h"
#include "engine/control/timeline.h"
#include "engine/io/state_reader.h"
#include "engine/lab/cli/interruption.h"
#include "engine/lab/output/report.h"
#include "engine/scenario/scenario.h"
#include "engine/scenario/variables.h"
#include "engine/sim/execution/abandon.h"
#include "engine/sim/state/footprint.h"

namespace flockd {
namespace {

constexpr size_t kLargestInitBytes = 1 << 30;  // a task must fit in one MPI message

Run startTrial(const Json& scenario, const std::string& init_name, std::string init_text) {
  if (init_name.empty()) return Run(scenario);
  const StateFile state = parseState(init_name, std::move(init_text), settingsOf(scenario), 0);
  try {
    return Run(scenario, state.agents, 0);
  } catch (const InputError& error) {
    throw error.within(init_name);
  }
}

Json finishTrial(Run run, const Json& trial) {
  const RunLength length{trial.at("steps"), trial.at("average"), trial.at("stop_when")};
  std::optional<Film> film;
  if (!trial.at("filming").is_null()) film.emplace(Filming::read(trial["filming"]));
  StopCondition stop(length, run.world().settings());
  MetricMeans means(metricColumns(run.world().settings(), /*of_a_lone_species=*/true), length);
  Json result;
  bool has_stopped = false;
  for (uint64_t done = 0; done <= length.steps && !has_stopped; ++done) {
    if (done > 0) run.step();
    if (done > 0 && !run.warnings().empty()) result.emplace("warning", run.warnings().front());
    has_stopped = stop.holdsIn(run.world());
    if (means.needs(done, has_stopped)) means.add(run.world().measure());
    if (film) film->watch(run.world(), done);
  }
  if (film) result["distributions"] = film->finish(run.world(), trial.at("scenario"));
  result["state_hash"] = run.stateHash();
  result["finished"] = has_stopped || !length.mayStopEarly();
  result["values"] = means.toJson();
  for (const auto& [name, value] : byFormulaName(run.world().settings().variables))
    result["values"].emplace(name, value);
  return result;
}

}  // namespace

Trials::Trials(const Setup& setup, RunLength length, const Json& base,
               std::optional<Filming> filming)
    : length_(std::move(length)), filming_(filming), init_name_(setup.init) {
  if (init_name_.empty()) return;
  init_text_ = readFile(init_name_, kLargestInitBytes);
  const StateFile state = parseState(init_name_, init_text_, settingsOf(base), 0);
  init_agents_ = state.agents.size();
  for (const std::string& warning : state.warnings) warnAbout(init_name_, warning);
}

Run Trials::start(const Json& scenario) const {
  Run run = startTrial(scenario, init_name_, init_text_);
  const StopCondition readable(length_, run.world().settings());
  return run;
}

// One line of JSON, and then the state file as it is.
std::string Trials::task(const Json& scenario) const {
  return toText({{"scenario", scenario},
                 {"steps", length_.steps},
                 {"average", length_.average},
                 {"stop_when", length_.stop_when},
                 {"filming", filming_ ? filming_->toJson() : Json()},
                 {"init", init_name_}}) +
         '\n' + init_text_;
}

void Trials::describe(Json& report) const {
  report.update({{"steps", length_.steps}, {"average", length_.average}});
  if (length_.mayStopEarly()) report["stop_when"] = length_.stop_when;
  if (!init_name_.empty())
    report["init_hash"] = fmt::format("{:016x}", XXH3_64bits(init_text_.data(), init_text_.size()));
}

uint64_t Trials::bytes(const Json& scenario) const {
  const Settings settings = settingsOf(scenario);
  const auto ticks = static_cast<double>(length_.steps);
  auto agents = static_cast<double>(init_name_.empty() ? settings.count() : init_agents_);
  for (const Source& source : settings.scenery.sources) {
    const uint64_t most = std::min(source.max_count, source.remaining.value_or(UINT64_MAX));
    agents += std::min(static_cast<double>(most), source.rate * settings.dt * ticks);
  }
  agents +=
      Timeline(scenario.value("timeline", Json()), settings.variables).agentsAdded(length_.steps);
  const auto most = static_cast<uint64_t>(std::min(agents, double{UINT32_MAX}));
  return 3 * init_text_.size() + Footprint(settings).bytesFor(most) +
         (filming_ ? most * filming_->bytesForAnAgent() : 0);
}

std::string runTrial(const std::string& task, const std::atomic<bool>* abandon) {
  const size_t line_end = task.find('\n');
  const Json trial = parseJson(std::string_view(task).substr(0, line_end), kMaxWrittenJsonDepth);
  std::string result;
  unlessAbandoned(abandon, [&] {
    result = toText(finishTrial(
        startTrial(trial.at("scenario"), trial.at("init"), task.substr(line_end + 1)), trial));
  });
  return result;
}

std::vector<double> numbersOf(const Json& values, const std::vector<std::string>& names) {
  std::vector<double> numbers;
  for (const std::string& name : names) {
    const Json& value = memberOrNull(values, name);
    numbers.push_back(value.is_null() ? NAN : value.get<double>());
  }
  return numbers;
}

std::function<std::string(const std::string&)> interruptibleTrials() {
  return [abandon = &interruption()](const std::string& task) {
    try {
      return runTrial(task, abandon);
    } catch (const InputError& error) {
      if (error.isTemporary()) throw;
      return toText(Json{{"refused", error.what()}});
    }
  };
}

}  // namespace flockd
