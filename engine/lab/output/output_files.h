#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace flockd {

struct LabOutput {
  enum class Kind { kOther, kTable, kTrajectory, kLastState, kPlot, kSave, kSweepTable };

  std::string path;  // empty if it was not asked for
  Kind kind = Kind::kOther;
};

// Every subcommand calls this before its work. To the rule of checkOutputs() it adds that a sweep's
// files are kept, and that a name may not promise another format than the file will have.
// `start` is the state that a run starts from: an input that only its last state may replace.
void checkLabOutputs(const std::vector<LabOutput>& outputs,
                     const std::vector<std::filesystem::path>& inputs,
                     const std::string& start = "");

}  // namespace flockd
