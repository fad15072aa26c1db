#include "engine/control/timeline.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/error.h"
#include "engine/scenario/key.h"
#include "engine/scenario/scenario.h"
#include "engine/scenario/variables.h"

namespace flockd {
namespace {

constexpr size_t kMostEntries = 10'000;

std::optional<uint64_t> takeTicks(Json& entry, const char* name, double least,
                                  const Variables& variables) {
  if (!entry.contains(name)) return std::nullopt;
  const Field field{.type = Field::Type::kInteger, .min = least};
  const Json ticks = valueWithNumbers(entry[name], field, variables, name);
  checkValue(field, ticks, name);
  entry.erase(name);
  return ticks.get<uint64_t>();
}

void putNumbersInArguments(Json& command, const Variables& variables) {
  const CommandSpec* named = findCommand(runCommands(), command);
  if (named == nullptr) return;
  for (const Field& argument : named->arguments) {
    // A thing keeps its formulas too.
    if (argument.type == Field::Type::kShape || !command.contains(argument.name)) continue;
    const std::string name(argument.name);
    command[name] = valueWithNumbers(command[name], argument, variables, name);
  }
  if (!command.contains("commands")) return;
  for (Json& part : command["commands"]) putNumbersInArguments(part, variables);
}

// A `set` keeps its formulas, so that the keys follow the variables. This copy is for its checks.
Json withNumbersToSet(Json command, const Variables& variables) {
  if (command.contains("commands")) {
    for (Json& part : command["commands"]) part = withNumbersToSet(part, variables);
  }
  if (variables.empty() || !command.contains("values")) return command;
  for (const auto& item : command["values"].items()) {
    if (item.key().starts_with("species.")) continue;
    if (const KeyFacts* key = lookUpKey(item.key(), false, ""))
      item.value() = valueWithNumbers(item.value(), key->field, variables, item.key());
  }
  return command;
}

}  // namespace

Timeline::Timeline(const Json& list, const Variables& variables) {
  if (list.size() > kMostEntries)
    throw InputError("limit", fmt::format("'timeline' may have at most {} entries", kMostEntries));
  for (const Json& entry : list) {
    try {
      entries_.push_back(read(entry, variables));
    } catch (const InputError& error) {
      throw error.within(fmt::format("timeline[{}]", entries_.size()));
    }
    if (entries_.back().first == entries_.back().last) {
      once_.emplace(entries_.back().first, entries_.size() - 1);
    } else {
      repeated_.push_back(entries_.size() - 1);
    }
  }
}

Timeline::Entry Timeline::read(Json entry, const Variables& variables) {
  const auto tick = takeTicks(entry, "tick", 0, variables),
             every = takeTicks(entry, "every", 1, variables),
             until = takeTicks(entry, "until", 0, variables);
  const CommandSpec& spec = checkOwnCommand(entry, variables);
  if (!tick && !every)
    throw InputError("missing_key", "the command needs a 'tick' to be issued at, or 'every'");
  if (tick == 0 && spec.restarts != nullptr && spec.restarts(entry))
    throw InputError("bad_value", "a restart at tick 0 would never end");
  const uint64_t first = tick.value_or(every.value_or(0));
  return {first, every.value_or(1), every ? until.value_or(UINT64_MAX) : first, std::move(entry)};
}

std::vector<const Json*> Timeline::dueAt(uint64_t tick) const {
  std::vector<size_t> indices;
  for (auto [at, end] = once_.equal_range(tick); at != end; ++at) indices.push_back(at->second);
  for (const size_t index : repeated_) {
    const Entry& entry = entries_[index];
    if (tick >= entry.first && tick <= entry.last && (tick - entry.first) % entry.every == 0)
      indices.push_back(index);
  }
  std::ranges::sort(indices);
  std::vector<const Json*> due;
  for (const size_t index : indices) due.push_back(&entries_[index].command);
  return due;
}

double Timeline::agentsAdded(uint64_t ticks) const {
  double agents = 0;
  for (const Entry& entry : entries_) {
    const auto agents_added = findCommand(runCommands(), entry.command)->agents_added;
    const uint64_t last = std::min(ticks, entry.last);
    if (agents_added == nullptr || last < entry.first) continue;
    const uint64_t repeats = (last - entry.first) / entry.every;
    agents += static_cast<double>(agents_added(entry.command)) * (1 + static_cast<double>(repeats));
  }
  return agents;
}

const CommandSpec& checkOwnCommand(Json& command, const Variables& variables) {
  putNumbersInArguments(command, variables);
  const CommandSpec& spec = checkCommand(runCommands(), command);
  if (!spec.changes_world)
    throw InputError("bad_command", fmt::format("'{}' does not change the world", spec.name));
  if (spec.takes_step) {
    throw InputError(
        "bad_command",
        fmt::format("'{}' takes a step, so a timeline or monitor cannot issue it", spec.name));
  }
  if (spec.check_ahead != nullptr) spec.check_ahead(withNumbersToSet(command, variables));
  return spec;
}

}  // namespace flockd
