#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/control/run.h"

namespace flockd {

// A point in a run's past. Each step and each command that changes the world adds one, so unlike
// the tick it never goes back.
using Moment = uint64_t;

// A whole state, from which the moments after it can be computed again.
struct Keyframe {
  static Keyframe of(std::shared_ptr<const Checkpoint> state);

  uint64_t bytes = 0;
  std::function<std::shared_ptr<const Checkpoint>()> read;  // throws InputError
};

// About what a checkpoint of this world takes in memory.
uint64_t checkpointBytesOf(const World& world);

// The recent past of a run, as its commands and some keyframes. It is empty, and notes nothing,
// until it is given a keyframe.
class RunLog {
 public:
  static constexpr size_t kMostEntries = 100'000, kMostKeyframes = 2048;

  explicit RunLog(uint64_t tick) : tick_(tick) {}

  // Each takes the tick that the run is at afterwards. A command is in the parts of a message.
  void noteSteps(uint64_t steps, uint64_t tick);
  void noteCommand(std::vector<std::string> command, uint64_t tick);

  // The run has been replaced by a state. That is the one of the moment `origin`, or an edited copy
  // of the present if `origin` is now, or with no origin one from elsewhere.
  void noteState(Keyframe state, uint64_t tick, std::optional<Moment> origin);

  void addKeyframe(Keyframe state);  // of the present moment
  void clear();

  // Forgets the oldest part until the rest fits.
  void trimTo(uint64_t bytes);

  bool isEmpty() const { return keyframes_.empty(); }
  Moment now() const { return now_; }
  uint64_t tick() const { return tick_; }
  size_t keyframeCount() const { return keyframes_.size(); }

  // Whether the commands since the last keyframe take much of the room that there is.
  bool needsKeyframe(uint64_t room_bytes) const;

  // The earliest moment with the very state of this one, as far as jumps tell.
  Moment original(Moment moment) const;
  bool holds(Moment moment) const;

  // Of the moments that led to `end`, the last at which the run was at this tick.
  std::optional<Moment> momentAt(uint64_t tick, Moment end) const;

  // The first tick of those moments.
  uint64_t firstTickBefore(Moment end) const;

  // The moments from `first` to `last` that are commands or states, not steps.
  std::vector<Moment> changesBetween(Moment first, Moment last) const;

  // These throw InputError, and give up as AbandonScope says.
  Run runAt(Moment moment, Hardware hardware) const;
  void advance(Run& run, Moment from, Moment to) const;

 private:
  // Any moment that has no entry is an ordinary step.
  struct Entry {
    Moment moment;
    uint64_t tick;                          // after it
    std::optional<Moment> continues;        // none where a run begins
    std::vector<std::string> command = {};  // none for a state, or a step that restarted the run
    bool is_state = false;

    bool isJump() const { return is_state && continues && *continues != moment - 1; }
    uint64_t bytes() const;
  };
  struct Kept {
    Keyframe state;
    uint64_t tick;
  };

  void add(Entry entry);
  void dropKeyframe(Moment moment);
  std::deque<Entry>::const_iterator lastEntryUpTo(Moment moment) const;

  // Calls visit(entry, end) for each stretch of steps that led to `end`, from the last, until it
  // returns true.
  void walkBack(Moment end, const std::function<bool(const Entry&, Moment)>& visit) const;

  Moment now_ = 0;
  uint64_t tick_;
  std::deque<Entry> entries_;  // the first is at the first keyframe
  std::map<Moment, Kept> keyframes_;
  uint64_t bytes_ = 0, bytes_since_keyframe_ = 0, entries_since_keyframe_ = 0;
};

}  // namespace flockd
