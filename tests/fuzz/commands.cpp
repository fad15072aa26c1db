// A command on each line, with NUL before each binary part. A refused one must change nothing.
#include "common/json.h"
#include "common/message.h"
#include "engine/control/command.h"
#include "tests/fuzz/support.h"

void flockd::fuzzOne(std::string_view input) {
  Run run(Json{{"count", 12}, {"world", {200, 200}}, {"path_cell_size", 20}});
  const auto state = [&] { return std::pair(run.stateHash(), run.checkpoint().run); };
  for (const std::string_view line : split(input, '\n')) {
    if (run.world().count() > kMostFuzzedAgents) return;
    const auto before = state();
    try {
      const Json command = decodeMessage(split(line, '\0'));
      checkCommand(allCommands(), command);
      if (isSmall(command)) encodeMessage(run.apply(command));
    } catch (const InputError&) {
      if (state() != before) throw std::logic_error("a refused command changed the run");
    }
  }
  exercise(run);
}
