// flocklab export: a run as the files that a real fleet flies.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/error.h"
#include "common/files.h"
#include "common/json.h"
#include "common/text.h"
#include "engine/lab/experiment/setup.h"
#include "engine/lab/export/crazyswarm.h"
#include "engine/lab/export/skybrush.h"
#include "engine/sim/formations/unsafe_points.h"
#include "engine/sim/show/show.h"
#include "engine/sim/state/model.h"

namespace flockd {
namespace {

constexpr double kUsualRate = 4;

struct ExportOptions {
  Setup setup;
  std::optional<uint64_t> steps;
  std::string to, out;
  std::optional<double> rate, altitude;
  uint64_t pieces = 31;
  double tolerance = 0.05;
};

bool isWholeMilliseconds(double time) {
  return time >= 0.999e-3 && std::abs(1000 * time - std::round(1000 * time)) < 1e-6;
}

void checkExportOptions(const ExportOptions& options) {
  const auto require = [](bool holds, const char* message) {
    if (!holds) throw InputError("usage", message);
  };
  require(options.to == "skybrush" || options.to == "crazyswarm",
          "--to must be skybrush or crazyswarm");
  require(options.pieces >= 1 && options.pieces <= 1000, "--pieces must be from 1 to 1000");
  require(options.tolerance > 0, "--tolerance must be above 0");
  require(!options.rate || (*options.rate > 0 && isWholeMilliseconds(1 / *options.rate)),
          "--rate must leave a whole number of milliseconds between rows, as 4, 5, 10 and 25 do");
  if (options.to == "crazyswarm") return checkCrazyswarmFolder(options.out);
  require(isStream(options.out) ||
              equalIgnoringCase(std::filesystem::path(options.out).extension().string(), ".zip"),
          "for Skybrush, the name of --out must end in .zip");
}

// A show goes on to the next whole second after its landing.
uint64_t stepsToExport(const ExportOptions& options, const Model& model) {
  if (options.steps) return *options.steps;
  if (!model.show) throw InputError("usage", "--steps is needed, since the scenario has no show");
  return static_cast<uint64_t>(
      std::ceil(std::ceil(model.show->duration()) / model.settings.dt - 1e-6));
}

void checkIsFlyable(const ExportOptions& options, const Model& model) {
  if ((model.space.dimensions() == 2) != options.altitude.has_value()) {
    throw InputError("usage", options.altitude
                                  ? "--altitude is only for a 2-D world"
                                  : "the world is 2-D, so give the drones an --altitude");
  }
  if (const Names faults = describeUnsafePoints(model); !faults.empty())
    throw InputError("unsafe",
                     fmt::format("nothing was written, since {}", fmt::join(faults, "; and ")));
}

Json describeChanges(const Show& show) {
  Json changes = Json::array();
  for (const Change& change : show.changes()) {
    changes.push_back({{"change", change.name},
                       {"start", change.start},
                       {"time", change.duration},
                       {"needs", change.shortest}});
  }
  return changes;
}

Json reportOnExport(const Flight& flight, const LimitCheck& check) {
  Json report{
      {"drones", flight.drones()}, {"duration", flight.duration()}, {"worst", check.toJson()}};
  if (!flight.model->show) return report;
  report["show"] = describeChanges(*flight.model->show);
  if (flight.duration() + 1e-6 < flight.model->show->duration()) {
    fmt::print(stderr,
               "flocklab: the export ends at {:.6g} s, but the show lands at {:.6g} s; leave "
               "--steps out for all of it\n",
               flight.duration(), flight.model->show->duration());
  }
  return report;
}

Json exportToSkybrush(const ExportOptions& options, const Json& scenario, Run& run,
                      FlightRequest request) {
  const double dt = run.world().settings().dt;
  request.period = 1 / options.rate.value_or(kUsualRate);
  request.bytes_per_point = kSkybrushRowBytes;
  Flight flight = recordFlight(run, request);
  std::optional<LimitCheck> check(checkForSkybrush(flight));
  // Drones that touch a limit in their ticks pass it on the straight lines between other rows.
  if (!check->holds() && !options.rate && dt != request.period && isWholeMilliseconds(dt)) {
    Run again = options.setup.start(scenario);
    request.period = dt;
    flight = {};
    flight = recordFlight(again, request);
    check.emplace(checkForSkybrush(flight));
    if (check->holds())
      fmt::print(
          stderr,
          "flocklab: {} rows a second would break a limit, so there is a row for each tick\n",
          kUsualRate);
  }
  check->requireHolds(
      "Set 'safety.min_distance', 'safety.max_climb_rate' and 'sensing.max_acceleration', so that "
      "the drones keep to them. For those that are unset, the limits are Skybrush's defaults.");
  writeSkybrush(flight, options.out);
  Json report = reportOnExport(flight, *check);
  report.update({{"rate", 1 / flight.period},
                 {"within_default_limits", check->holdsUnder(skybrushLimits())}});
  return report;
}

Json exportToCrazyswarm(const ExportOptions& options, Run& run, FlightRequest request) {
  request.period = run.world().settings().dt;
  const Flight flight = recordFlight(run, request);
  const CrazyswarmCurves curves(flight, options.pieces, options.tolerance);
  curves.check().requireHolds(
      "Export fewer --steps, allow more --pieces or a larger --tolerance, or fly more gently.");
  curves.write(options.out);
  Json report = reportOnExport(flight, curves.check());
  report["pieces"] = curves.mostPieces();
  return report;
}

Json exportFlight(const ExportOptions& options) {
  checkExportOptions(options);
  const bool is_skybrush = options.to == "skybrush";
  const Json scenario = options.setup.load({{is_skybrush ? options.out : ""}});
  Run run = options.setup.start(scenario);
  checkIsFlyable(options, *run.world().model());
  const FlightRequest request{.steps = stepsToExport(options, *run.world().model()),
                              .altitude = options.altitude};
  Json report = is_skybrush ? exportToSkybrush(options, scenario, run, request)
                            : exportToCrazyswarm(options, run, request);
  report.update({{"to", options.to},
                 {"out", options.out},
                 {"steps", request.steps},
                 {"seed", run.world().seed()}});
  return report;
}

}  // namespace

Subcommand exportSubcommand() {
  const auto options = std::make_shared<ExportOptions>();
  Setup& setup = options->setup;
  const std::vector<Option> all = setup.optionsWith({
      {"--to", "FORMAT", "The format: skybrush or crazyswarm", &options->to, true},
      {"--out", "PATH", "A .zip for Skybrush, or a folder for Crazyswarm", &options->out, true},
      {"--steps", "N", "The number of ticks to export; by default, the whole show",
       &options->steps},
      setup.initOption(),
      {"--altitude", "Z", "The height at which a 2-D flock flies", &options->altitude},
      {"--rate", "R", "Skybrush: rows per second; 4 by default", &options->rate},
      {"--pieces", "N", "Crazyswarm: the maximum number of polynomial pieces per drone",
       &options->pieces},
      {"--tolerance", "LENGTH", "Crazyswarm: the maximum distance between a curve and the flight",
       &options->tolerance},
      setup.simdOption(),
  });
  return {"export", "Check a flight against its limits, and write it for real drones",
          "flocklab export light-show --to skybrush --out show.zip", all,
          [options] { return options->setup.onThreads([&] { return exportFlight(*options); }); }};
}

}  // namespace flockd
