#include "engine/control/timeline.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/error.h"

namespace flockd {
namespace {

constexpr size_t kMostEntries = 10'000;

std::optional<uint64_t> takeTicks(Json& entry, const char* name, double least) {
  if (!entry.contains(name)) return std::nullopt;
  checkValue({.type = Field::Type::kInteger, .min = least}, entry[name], name);
  const uint64_t ticks = entry[name];
  entry.erase(name);
  return ticks;
}

}  // namespace

Timeline::Timeline(const Json& list) {
  if (list.size() > kMostEntries)
    throw InputError("limit", fmt::format("'timeline' may have at most {} entries", kMostEntries));
  for (const Json& entry : list) {
    try {
      entries_.push_back(read(entry));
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

Timeline::Entry Timeline::read(Json entry) {
  const auto tick = takeTicks(entry, "tick", 0), every = takeTicks(entry, "every", 1),
             until = takeTicks(entry, "until", 0);
  const CommandSpec& spec = checkOwnCommand(entry);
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

const CommandSpec& checkOwnCommand(const Json& command) {
  const CommandSpec& spec = checkCommand(runCommands(), command);
  if (!spec.changes_world)
    throw InputError("bad_command", fmt::format("'{}' does not change the world", spec.name));
  if (spec.takes_step) {
    throw InputError("bad_command",
                     fmt::format("'{}' takes a step, so it must come from outside", spec.name));
  }
  if (spec.check_ahead != nullptr) spec.check_ahead(command);
  return spec;
}

}  // namespace flockd
