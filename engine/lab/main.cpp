#include <CLI/CLI.hpp>

#include "common/error.h"
#include "common/limits.h"
#include "common/printer.h"
#include "engine/lab/cli/subcommand.h"
#include "engine/lab/parallel/ranks.h"

namespace flockd {
namespace {

void declare(CLI::App& parser, const Option& option) {
  if (auto* const* flag = std::get_if<bool*>(&option.target)) {
    parser.add_flag_callback(
        option.name, [value = *flag] { *value = true; }, option.help);
    return;
  }
  const auto take_all = [&option](const CLI::results_t& texts) {
    for (const std::string& text : texts) option.take(text);
    return true;
  };
  CLI::Option* added = parser.add_option(option.name, take_all, option.help);
  added->type_name(option.value_name)->required(option.required);
  added->default_str(option.defaultText());
  if (std::holds_alternative<std::vector<std::string>*>(option.target)) added->take_all();
}

int runLab(int argc, char** argv) {
  CLI::App parser("Experiments on flocks, with no daemon. Each prints a table, or JSON in a pipe.",
                  "flocklab");
  parser.set_version_flag("--version", "flocklab " FLOCKD_VERSION);
  parser.require_subcommand(0, 1);

  // mpirun gives each rank a terminal, even when its own output goes to a pipe.
  bool wants_json = startedByLauncher();
  const Option json{"--json", "", kJsonOptionHelp, &wants_json};
  const std::vector<Subcommand> subcommands = allSubcommands();
  parser.footer("Example:\n  " + subcommands.front().example);
  for (const Subcommand& subcommand : subcommands) {
    CLI::App* part = parser.add_subcommand(subcommand.name, subcommand.summary);
    part->footer("Example:\n  " + subcommand.example);
    for (const Option& option : subcommand.options) declare(*part, option);
    declare(*part, json);
  }

  const auto shares_work = [&](const Subcommand& subcommand) {
    return argc > 1 && subcommand.name == argv[1] && subcommand.ranks == Subcommand::kOnAllRanks;
  };
  if (copiesFirstRank({argv + 1, argv + argc}) && std::ranges::none_of(subcommands, shares_work)) {
    return 0;
  }

  try {
    parser.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return parser.exit(error) == 0 ? 0 : 2;
  }
  for (const Subcommand& subcommand : subcommands) {
    if (parser.got_subcommand(subcommand.name)) return execute(subcommand, wants_json);
  }
  std::cerr << parser.help();
  return 2;
}

}  // namespace
}  // namespace flockd

int main(int argc, char** argv) {
  flockd::fitAllocatorToLimits();
  return flockd::exitStatusOf("flocklab", [&] { return flockd::runLab(argc, argv); });
}
