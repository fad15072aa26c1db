#include "common/command_line.h"
#include "common/error.h"
#include "common/files.h"
#include "common/json.h"
#include "common/printer.h"
#include "protocol/flockctl/loadtest.h"
#include "protocol/flockctl/send.h"
#include "protocol/flockctl/state.h"
#include "protocol/flockctl/streams.h"
#include "protocol/recording.h"

namespace flockd {
namespace {

constexpr const char* kExamples = R"(Examples:
  flockctl status
  flockctl step 10
  flockctl set weights.cohesion=0.8 max_speed=4
  flockctl spawn 20 position=300,200
  flockctl describe                        # every command and key
  flockctl state --out flock.csv
  echo '{"cmd": "pause"}' | flockctl -)";

struct CtlOptions {
  std::string control, key, command;
  Timeouts timeouts;
  std::string path, kind;
  FeedLimits limits;
  std::vector<std::string> in_control, watch_only;
  LoadOptions load;
  bool json = false;
};

void declareStreams(CLI::App& app, CtlOptions& options) {
  CLI::App* state = app.add_subcommand("state", "Fetch every agent, as CSV");
  state->add_option("--out", options.path, "Write to this file instead of standard output")
      ->type_name("FILE.csv");

  CLI::App* watch = app.add_subcommand("watch", "Print events as they happen, one per line");
  watch->add_option("KIND", options.kind,
                    "Only events of this kind, such as command, caught or arrived");
  watch->add_option("--count", options.limits.messages, "Stop after this many")
      ->check(between(1, 1e18));

  CLI::App* record = app.add_subcommand("record", "Record the flock, for flockview to play");
  record->add_option("FILE,--out", options.path, "The file to write")->required();
  record->add_option("--frames", options.limits.messages, "Stop after this many")
      ->check(between(1, 1e18));
  for (CLI::App* part : {watch, record}) {
    part->add_option("--seconds", options.limits.seconds, "Stop after this many seconds")
        ->check(between(0, 1e9));
  }
}

void declareKeys(CLI::App& app, CtlOptions& options) {
  CLI::App* keys = app.add_subcommand("keys", "Generate keys for `flockd --keys` and its clients");
  keys->add_option("DIR", options.path, "The key folder; it is created if necessary")->required();
  keys->add_option("--control-key", options.in_control,
                   "Add NAME.key, which may control the daemon")
      ->type_name("NAME");
  keys->add_option("--watch-key", options.watch_only, "Add NAME.key, which may only watch")
      ->type_name("NAME");
  keys->footer("With no names, it makes control.key and watch.key.");
}

void declareLoadTest(CLI::App& app, LoadOptions& load) {
  CLI::App* test =
      app.add_subcommand("loadtest", "Put the daemon under load, and report how it performs");
  const auto number = [&](const char* name, auto& target, double most, const char* help) {
    test->add_option(name, target, help)->check(between(0, most))->capture_default_str();
  };
  number("--subscribers", load.subscribers, 10'000,
         "The number of simulated viewers, each of the whole world");
  number("--slow", load.slow, 10'000, "How many of those viewers read only five frames a second");
  number("--frozen", load.frozen, 10'000, "How many of those viewers read nothing");
  number("--commands", load.commands_per_second, 1e6, "Commands to send per second");
  number("--seconds", load.seconds, 3600, "The duration of the test");
  test->add_option("--command", load.command,
                   "The command to send; by default, it sets dt to its current value")
      ->type_name("JSON");
  test->add_option("--web", load.web_link, "Connect the viewers through this flockweb link")
      ->type_name("LINK");
  test->add_option("--fingerprint", load.fingerprint,
                   "The fingerprint that flockweb printed, for an https link")
      ->type_name("HEX");
}

void declareOptions(CLI::App& app, CtlOptions& options) {
  app.add_option("--control", options.control,
                 "The daemon's endpoint; by default $FLOCKD_CONTROL, or the private socket")
      ->type_name("ENDPOINT");
  app.add_option("--key", options.key, "The key for a daemon with --keys; $FLOCKD_KEY by default")
      ->type_name("FILE");
  const auto set_timeouts = [&options](double seconds) {
    const std::chrono::milliseconds both(std::lround(1000 * seconds));
    options.timeouts = {.connect = both, .silence = both};
  };
  app.add_option_function<double>(
         "--timeout", set_timeouts,
         "How long to wait for a silent daemon; by default 3, or 15 once connected")
      ->type_name("SECONDS")
      ->check(between(0.1, 1e6));
  app.add_flag("--json", options.json, kJsonOptionHelp);
  app.fallthrough()->require_subcommand(0, 1);
  declareStreams(app, options);
  declareKeys(app, options);
  declareLoadTest(app, options.load);

  // What follows a command is its own, even a save that is called "state".
  const auto end_subcommands = [&app](const std::string& /*command*/) {
    for (CLI::App* part : app.get_subcommands({})) part->disabled();
  };
  app.add_option("COMMAND", options.command,
                 "A daemon command, then its values or NAME=VALUE; or - to read lines of JSON")
      ->type_name("")
      ->each(end_subcommands);
  app.validate_positionals()->allow_extras();  // the first makes `each` act during the parse
}

void makeKeyFolder(const Printer& printer, CtlOptions options) {
  if (options.in_control.empty() && options.watch_only.empty()) {
    options.in_control = {"control"};
    options.watch_only = {"watch"};
  }
  makeKeys(options.path, options.in_control, options.watch_only);
  printer.print({{"ok", true},
                 {"folder", options.path},
                 {"control", options.in_control},
                 {"watch", options.watch_only}});
}

void act(const CLI::App& app, const CtlOptions& options) {
  const std::vector<std::string> words = app.remaining();
  for (const std::string& word : words) {
    if (options.command.empty() || options.command == "-" || word.starts_with("--")) {
      throw InputError("usage", "cannot use '" + excerpt(word) + "' here; see flockctl --help");
    }
  }
  const Printer printer(options.json);
  if (app.got_subcommand("keys")) return makeKeyFolder(printer, options);

  const Address control = controlAddress(options.control, options.key);
  const std::string_view magic = app.got_subcommand("record") ? kRecordingFormat.magic : "";
  checkOutputs({{options.path, magic}}, {keyFileFor(options.key)});
  if (app.got_subcommand("loadtest")) {
    // Unlike the others, it gives a pipe the table too.
    const Json report = runLoadTest(control, options.timeouts, options.load);
    return options.json ? printer.print(report) : printer.printTable(report);
  }
  Client client(control, options.timeouts);
  if (app.got_subcommand("state")) return fetchState(client, printer, options.path);
  if (app.got_subcommand("watch"))
    return watchEvents(client, printer, options.kind, options.limits);
  if (app.got_subcommand("record"))
    return recordFrames(client, printer, options.path, options.limits);
  options.command == "-" ? sendScript(client, printer)
                         : sendTyped(client, printer, options.command, words);
}

int runCtl(int argc, char** argv) {
  CLI::App app("Sends commands to a running flockd, and prints its replies.", "flockctl");
  CtlOptions options;
  declareOptions(app, options);
  app.footer(kExamples);
  if (const std::optional<int> status = parseArguments(app, argc, argv)) return *status;
  if (options.command.empty() && app.get_subcommands().empty()) {
    std::cerr << app.help();
    return 2;
  }
  act(app, options);
  return 0;
}

}  // namespace
}  // namespace flockd

int main(int argc, char** argv) {
  return flockd::exitStatusOf("flockctl", [&] { return flockd::runCtl(argc, argv); });
}
