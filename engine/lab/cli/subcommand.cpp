#include "engine/lab/cli/subcommand.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "common/error.h"
#include "common/files.h"
#include "common/json.h"
#include "common/printer.h"
#include "common/text.h"
#include "engine/sim/world.h"

namespace flockd {
namespace {

void store(const std::string& /*text*/, bool& flag) { flag = true; }
void store(const std::string& text, std::string& value) { value = text; }
void store(const std::string& text, std::vector<std::string>& values) { values.push_back(text); }

void store(const std::string& text, double& value) {
  const auto number = parseNumber(text);
  if (!number) throw InputError("usage", fmt::format("'{}' is not a number", excerpt(text)));
  value = *number;
}

template <std::integral Whole>
void store(const std::string& text, Whole& value) {
  const char* last = text.data() + text.size();
  const auto [end, failure] = std::from_chars(text.data(), last, value);
  if (failure == std::errc() && end == last && !text.starts_with('-')) return;

  constexpr Whole kMost = std::numeric_limits<Whole>::max();
  const double number = parseNumber(text).value_or(-1);  // people write 1e6
  if (number < 0 || number >= static_cast<double>(kMost) || number != std::floor(number)) {
    throw InputError("usage",
                     fmt::format("'{}' is not a whole number from 0 to {}", excerpt(text), kMost));
  }
  value = static_cast<Whole>(number);
}

template <class Value>
void store(const std::string& text, std::optional<Value>& value) {
  store(text, value.emplace());
}

// With `--out /dev/stdout`, the report would spoil the table.
std::FILE* reportStream(const Subcommand& subcommand) {
  const auto takes_stdout = [](const Option& option) {
    const auto* path = std::get_if<std::string*>(&option.target);
    return path != nullptr && descriptorNamed(**path) == STDOUT_FILENO;
  };
  return std::ranges::any_of(subcommand.options, takes_stdout) ? stderr : stdout;
}

}  // namespace

void Option::take(const std::string& text) const {
  try {
    std::visit([&](auto* value) { store(text, *value); }, target);
  } catch (const InputError& error) {
    throw error.within(name);
  }
}

std::string Option::defaultText() const {
  const auto show = []<class Value>(const Value* value) -> std::string {
    if constexpr (std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>) {
      if (*value != Value{}) return fmt::format("{}", *value);
    }
    return "";
  };
  return std::visit(show, target);
}

std::vector<Subcommand> allSubcommands() {
  return {
      runSubcommand(),     benchSubcommand(),   replaySubcommand(),   sweepSubcommand(),
      divergeSubcommand(), measureSubcommand(), optimizeSubcommand(), tuneSubcommand(),
      trainSubcommand(),   exportSubcommand(),
  };
}

int execute(const Subcommand& subcommand, bool wants_json) {
  Json result = subcommand.run();
  if (result.is_null()) return 0;
  result["version"] = FLOCKD_VERSION;
  result.emplace("model_version", kModelVersion);
  std::FILE* stream = reportStream(subcommand);
  const Printer printer(wants_json, stream);
  if (subcommand.print_large_member && !printer.printsTables()) {
    std::string text = toText(result);
    text.back() = ',';
    printer.printText(text);
    subcommand.print_large_member(stream);
    printer.printText("}\n");
  } else {
    if (subcommand.large_member_in_brief) result.update(subcommand.large_member_in_brief());
    printer.print(result);
  }
  return result.value("interrupted", false) ? 1 : 0;
}

}  // namespace flockd
