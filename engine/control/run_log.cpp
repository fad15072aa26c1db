#include "engine/control/run_log.h"

#include <algorithm>

#include "common/error.h"
#include "common/json.h"
#include "common/message.h"
#include "engine/sim/execution/abandon.h"

namespace flockd {
namespace {

uint64_t bytesOfTable(const Agents& table) {
  uint64_t bytes = 0;
  forEachColumn([&](auto, const auto& column) { bytes += column.size() * sizeof column[0]; },
                table);
  return bytes;
}

}  // namespace

Keyframe Keyframe::of(std::shared_ptr<const Checkpoint> state) {
  uint64_t bytes = sizeof *state + state->run.size() + bytesOfTable(state->agents);
  for (const auto& table : state->past) bytes += bytesOfTable(*table);
  bytes += std::span(state->routes.milestones).size_bytes() +
           std::span(state->routes.slow_spots).size_bytes();
  return {bytes, [state = std::move(state)] { return state; }};
}

uint64_t checkpointBytesOf(const World& world) {
  constexpr uint64_t kRowBytes = 44, kThingBytes = 300;
  uint64_t rows = world.count();
  for (const auto& table : world.past()) rows += table->size();
  return 1 + kRowBytes * rows + 2 * world.settings().document_bytes +
         kThingBytes * (world.settings().scenery.obstacles.size() + world.things().food.size());
}

uint64_t RunLog::Entry::bytes() const {
  uint64_t total = sizeof *this;
  for (const std::string& part : command) total += sizeof(std::string) + part.capacity();
  return total;
}

void RunLog::noteSteps(uint64_t steps, uint64_t tick) {
  if (steps == 0) return;
  // The timeline or a monitor has restarted the run.
  if (tick != tick_ + steps && tick < steps) add({now_ + steps - tick, 0, std::nullopt});
  now_ += steps;
  tick_ = tick;
}

void RunLog::noteCommand(std::vector<std::string> command, uint64_t tick) {
  add({now_ + 1, tick, tick < tick_ ? std::nullopt : std::optional(now_), std::move(command)});
  ++now_;
  tick_ = tick;
}

void RunLog::noteState(Keyframe state, uint64_t tick, std::optional<Moment> origin) {
  // A drag along the time line makes many jumps, and the origin of each has the same state.
  if (!isEmpty() && origin != now_ && entries_.back().moment == now_ && entries_.back().isJump() &&
      holds(*entries_.back().continues))
    dropKeyframe(now_);
  add({.moment = now_ + 1, .tick = tick, .continues = origin, .is_state = true});
  ++now_;
  tick_ = tick;
  addKeyframe(std::move(state));
}

void RunLog::add(Entry entry) {
  if (isEmpty()) return;
  const uint64_t bytes = entries_.emplace_back(std::move(entry)).bytes();
  bytes_ += bytes;
  bytes_since_keyframe_ += bytes;
  ++entries_since_keyframe_;
}

void RunLog::addKeyframe(Keyframe state) {
  const bool is_first = isEmpty();
  if (keyframes_.contains(now_)) dropKeyframe(now_);
  bytes_ += keyframes_.emplace(now_, Kept{std::move(state), tick_}).first->second.state.bytes;
  if (is_first) add({now_, tick_, std::nullopt});
  bytes_since_keyframe_ = entries_since_keyframe_ = 0;
}

void RunLog::dropKeyframe(Moment moment) {
  bytes_ -= keyframes_.extract(moment).mapped().state.bytes;
}

void RunLog::clear() {
  entries_.clear();
  keyframes_.clear();
  bytes_ = 0;
}

void RunLog::trimTo(uint64_t bytes) {
  while (keyframes_.size() > 1 &&
         (bytes_ > bytes || entries_.size() > kMostEntries || keyframes_.size() > kMostKeyframes)) {
    dropKeyframe(keyframes_.begin()->first);
    const auto& [first, kept] = *keyframes_.begin();
    for (; !entries_.empty() && entries_.front().moment <= first; entries_.pop_front())
      bytes_ -= entries_.front().bytes();
    bytes_ += entries_.emplace_front(Entry{first, kept.tick, std::nullopt}).bytes();
  }
}

bool RunLog::needsKeyframe(uint64_t room_bytes) const {
  constexpr uint64_t kParts = 8;
  return bytes_since_keyframe_ > room_bytes / kParts ||
         entries_since_keyframe_ > kMostEntries / kParts;
}

std::deque<RunLog::Entry>::const_iterator RunLog::lastEntryUpTo(Moment moment) const {
  return std::ranges::upper_bound(entries_, moment, {}, &Entry::moment) - 1;
}

bool RunLog::holds(Moment moment) const {
  return !isEmpty() && moment >= keyframes_.begin()->first && moment <= now_;
}

Moment RunLog::original(Moment moment) const {
  while (holds(moment)) {
    const Entry& entry = *lastEntryUpTo(moment);
    if (entry.moment != moment || !entry.isJump()) break;
    if (!holds(*entry.continues) && keyframes_.contains(moment)) break;
    moment = *entry.continues;
  }
  return moment;
}

void RunLog::walkBack(Moment end, const std::function<bool(const Entry&, Moment)>& visit) const {
  for (std::optional<Moment> at = end; at && holds(*at);) {
    const Entry& entry = *lastEntryUpTo(*at);
    if (visit(entry, *at)) return;
    at = entry.continues;
  }
}

std::optional<Moment> RunLog::momentAt(uint64_t tick, Moment end) const {
  std::optional<Moment> found;
  walkBack(end, [&](const Entry& entry, Moment last) {
    if (tick >= entry.tick && tick - entry.tick <= last - entry.moment)
      found = entry.moment + (tick - entry.tick);
    return tick >= entry.tick;
  });
  return found;
}

uint64_t RunLog::firstTickBefore(Moment end) const {
  uint64_t first = tick_;
  walkBack(end, [&](const Entry& entry, Moment /*last*/) {
    first = entry.tick;
    return first == 0;
  });
  return first;
}

std::vector<Moment> RunLog::changesBetween(Moment first, Moment last) const {
  std::vector<Moment> moments;
  for (auto entry = std::ranges::lower_bound(entries_, first, {}, &Entry::moment);
       entry != entries_.end() && entry->moment <= last; ++entry) {
    if (entry->is_state || !entry->command.empty()) moments.push_back(entry->moment);
  }
  return moments;
}

Run RunLog::runAt(Moment moment, Hardware hardware) const {
  moment = original(moment);
  if (!holds(moment))
    throw InputError("forgotten", "that part of the run is no longer in the history");
  for (auto kept = std::prev(keyframes_.upper_bound(moment));; --kept) {
    std::shared_ptr<const Checkpoint> state;
    try {
      state = kept->second.state.read();
    } catch (const InputError& error) {
      if (error.isTemporary() || kept == keyframes_.begin()) throw;
      continue;  // its file is damaged, and an earlier one makes up for it
    }
    Run run(*state, hardware);
    advance(run, kept->first, moment);
    return run;
  }
}

void RunLog::advance(Run& run, Moment from, Moment to) const {
  auto entry = lastEntryUpTo(from) + 1;
  for (Moment moment = from + 1; moment <= to; ++moment) {
    stopIfAbandoned();
    const Entry* due = entry != entries_.end() && entry->moment == moment ? &*entry++ : nullptr;
    if (due != nullptr && due->is_state) {
      run = keyframes_.contains(moment)
                ? Run(*keyframes_.at(moment).state.read(), run.world().hardware())
                : runAt(moment, run.world().hardware());
    } else if (due != nullptr && !due->command.empty()) {
      const std::vector<std::string_view> parts(due->command.begin(), due->command.end());
      run.apply(decodeMessage(parts, kMaxWrittenJsonDepth));
    } else {
      run.step();
    }
  }
}

}  // namespace flockd
