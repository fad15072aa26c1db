#include "engine/lab/output/output_files.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/error.h"
#include "common/files.h"
#include "common/text.h"
#include "engine/io/state_writer.h"
#include "engine/lab/output/plot.h"
#include "engine/lab/sweep/sweep_file.h"
#include "engine/store/checkpoint_file.h"

namespace flockd {
namespace {

using Kind = LabOutput::Kind;

Output fileOf(const LabOutput& output) {
  if (output.kind == Kind::kTrajectory) return {StateWriter::firstFileOf(output.path)};
  return {output.path, output.kind == Kind::kSave ? kCheckpointFormat.magic : ""};
}

bool suitsCsv(const std::filesystem::path& path) {
  const auto ends_in = [&](const char* ending) {
    return equalIgnoringCase(path.extension().string(), ending);
  };
  return isStream(path) || std::ranges::any_of(std::array{"", ".csv", ".txt", ".dat"}, ends_in);
}

void checkFormat(const LabOutput& output) {
  const auto refuse = [&](const char* formats) {
    throw InputError("usage", fmt::format("{}: the name must end in {}", output.path, formats));
  };
  const bool new_sweep = output.kind == Kind::kSweepTable && !std::filesystem::exists(output.path);
  if (output.kind == Kind::kPlot) checkPlot(output.path);
  if (suitsCsv(output.path)) return;
  if (output.kind == Kind::kTable || new_sweep) refuse(".csv, since the table is CSV");
  if ((output.kind == Kind::kTrajectory || output.kind == Kind::kLastState) &&
      StateWriter::formatOf(output.path) == StateWriter::Format::kCsv) {
    refuse(".csv for CSV, in .xyz or .extxyz for extended XYZ, or in .vtp or .ply");
  }
}

}  // namespace

void checkLabOutputs(const std::vector<LabOutput>& outputs,
                     const std::vector<std::filesystem::path>& inputs, const std::string& start) {
  std::vector<Output> files;
  for (const LabOutput& output : outputs) {
    files.push_back(fileOf(output));
    if (output.kind == Kind::kSweepTable && !isStream(output.path)) {
      files.push_back({SweepFile::settingsPath(output.path)});
    }
  }
  checkOutputs(files, inputs);
  for (const LabOutput& output : outputs) {
    if (output.path.empty()) continue;
    if (output.kind != Kind::kLastState && !start.empty()) checkOutputs({fileOf(output)}, {start});
    if (output.kind != Kind::kSweepTable && SweepFile::belongsToASweep(output.path)) {
      throw InputError("bad_file",
                       output.path + " belongs to a sweep; give the output another name");
    }
    checkFormat(output);
    if (output.kind != Kind::kTrajectory) continue;
    for (const auto& old : StateWriter::laterFilesOf(output.path)) checkOutputs({{old}}, inputs);
  }
}

}  // namespace flockd
