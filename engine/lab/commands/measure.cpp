// flocklab measure: the metrics of tracks, as `run` gives those of a scenario.
#include <fmt/core.h>

#include <algorithm>

#include "common/csv.h"
#include "common/files.h"
#include "common/json.h"
#include "engine/lab/cli/progress.h"
#include "engine/lab/experiment/run_length.h"
#include "engine/lab/experiment/setup.h"
#include "engine/lab/tracks/track_scene.h"
#include "engine/lab/tracks/track_setup.h"
#include "engine/scenario/scenario.h"
#include "engine/sim/measure/tracked_world.h"

namespace flockd {
namespace {

struct MeasureOptions {
  TrackSetup tracks;
  Setup setup;
  std::string out;
};

// Gauges may then lie anywhere, as the tracks do.
void giveUnboundedWorld(Json& scenario, int dimensions) {
  constexpr double kSide = 1e9;
  scenario["world"] = std::vector(dimensions, kSide);
  scenario["origin"] = std::vector(dimensions, -kSide / 2);
  scenario["boundary_mode"] = "bounce";
}

LoadedTracks loadTracks(const MeasureOptions& options) {
  const FilesRead files;
  TrackFile file = options.tracks.read();
  const bool is_named = !options.setup.scenario.empty();
  bool gives_world = is_named && file.source == TrackFile::Source::kFlockd &&
                     holds(settingsOf(Json::object()).space(), file.tracks);
  const Json scenario =
      loadScenario(options.setup.scenario, options.setup.assignments, [&](Json& given) {
        for (const char* key : {"world", "floor_plan", "map", "arena"})
          gives_world |= given.contains(key);
        if (!gives_world && given.is_object() && given.contains("gauges"))
          giveUnboundedWorld(given, file.tracks.dimensions);
      });
  checkLabOutputs({{options.out, LabOutput::Kind::kTable}}, files.paths());
  return options.tracks.prepare(std::move(file), scenario, is_named);
}

// Without the counters of what only a simulation knows, such as `caught`.
std::vector<MetricColumn> columnsOfTracks(const Settings& settings) {
  std::vector<MetricColumn> columns = metricColumns(settings);
  std::erase_if(columns, [](const MetricColumn& column) {
    const MetricSpec& spec = *column.spec;
    return spec.pass == nullptr && spec.value != &Metrics::count && spec.value != &Metrics::time;
  });
  return columns;
}

Json measureTracks(const MeasureOptions& options) {
  const LoadedTracks loaded = loadTracks(options);
  options.tracks.showWarnings(loaded);
  const Tracks& tracks = loaded.tracks;
  const std::vector<MetricColumn> columns = columnsOfTracks(loaded.settings);
  MetricMeans means(columns, {.steps = UINT64_MAX, .average = UINT64_MAX});
  std::optional<AtomicFile> table;
  if (!options.out.empty()) table.emplace(options.out).write("frame," + csvLine(namesOf(columns)));

  ProgressLine progress("frames", tracks.lastFrame() - tracks.firstFrame() + 1);
  TrackedWorld world(loaded.settings, tracks);
  Measurement last;
  uint64_t frames = 0;
  for (; world.next(); ++frames) {
    last = world.measure({.each_species = tracks.species.size() > 1});
    means.add(last);
    if (table)
      table->write(fmt::format("{},{}\n", world.frame(), csvNumbers(valuesOf(columns, last))));
    progress.show(world.frame() - tracks.firstFrame());
  }
  if (table) table->commit();

  // The last frames may have crossings, though nobody has a velocity there.
  const Measurement end = world.measure();
  for (const Gauge& gauge : loaded.settings.gauges) {
    for (auto& [name, value] : last.places) {
      if (gauge.line && name.starts_with("gauges." + gauge.name + ".")) value = end.places.at(name);
    }
  }
  Json report = {{"average", means.toJson()},
                 {"frames", frames},
                 {"perception_radius", loaded.settings.species[0].perception_radius},
                 {"tracks", options.tracks.describe(loaded)}};
  for (const MetricColumn& column : columns) {
    const double value = column.valueIn(last);
    report["metrics"][column.name] = column.spec->whole ? Json(std::llround(value)) : Json(value);
  }
  return report;
}

}  // namespace

Subcommand measureSubcommand() {
  const auto options = std::make_shared<MeasureOptions>();
  std::vector<Option> all = options->tracks.options();
  all.insert(all.begin(),
             {"tracks", "FILE", "CSV with id, frame, x and y; a trajectory; Jülich's text; or .npy",
              &options->tracks.path, true});
  all.insert(all.end(), {{"--out", "METRICS.csv", "Write the metrics of each frame", &options->out},
                         {"--scenario", "FILE|NAME",
                          "Take gauges, perception_radius and a wrapping world from this scenario",
                          &options->setup.scenario},
                         {"--set", "KEY=VALUE", "Set one of those keys; may be repeated",
                          &options->setup.assignments},
                         {"--threads", "T", "The number of threads; one per core by default",
                          &options->setup.threads}});
  return {"measure", "Measure tracks of animals, people or a run",
          "flocklab measure fish.csv --fps 30 --out metrics.csv", all,
          [options] { return options->setup.onThreads([&] { return measureTracks(*options); }); }};
}

}  // namespace flockd
