#include "viewer/feed/player.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/error.h"
#include "common/json.h"
#include "viewer/clock.h"

namespace flockd::viewer {
namespace {

// A longer wait, such as for the window to open, skips none of the recording.
constexpr double kLongestPlayerStride = 0.5;

Scene readRecordedScene(const std::string& text) {
  try {
    return readScene({{"scenario", parseJson(text)}});
  } catch (const std::exception& error) {
    throw InputError("bad_recording", std::string("its scenario is damaged: ") + error.what());
  }
}

}  // namespace

Player::Player(const std::filesystem::path& file, WatchedRun& watched)
    : recording_(file), watched_(watched), position_(timeOf(0)), updated_at_(secondsNow()) {
  watched_.link = WatchedRun::Link::kRecording;
  watched_.source = file.filename();
  try {
    const ViewFrame first(recording_.frame(0));
    show(0);
  } catch (const InputError& error) {
    throw error.within(file);
  }
  if (recording_.cutShort())
    watched_.notices.tell("the recording was cut short; it plays as far as it goes");
}

void Player::update(FeedRequest& /*request*/) {
  const double now = secondsNow(), waited = now - std::exchange(updated_at_, now);
  const double elapsed = fixed_pace_.value_or(std::min(waited, kLongestPlayerStride));
  clock_ += elapsed;
  if (!watched_.paused) position_ = std::min(position_ + elapsed * speed, duration());
  try {
    show(recording_.indexAt(std::chrono::microseconds(std::llround(position_ * 1e6))));
  } catch (const InputError& error) {
    watched_.notices.warn(error.what());
  }
  if (position_ >= duration()) setPaused(true);
}

void Player::togglePause() {
  if (watched_.paused && position_ >= duration()) seek(0);
  setPaused(!watched_.paused);
}

void Player::stepFrame() {
  setPaused(true);
  seek(timeOf(std::min(index_.value_or(0) + 1, recording_.frameCount() - 1)));
}

void Player::seek(double seconds) {
  position_ = std::clamp(seconds, timeOf(0), duration());
  watched_.playhead = {};
}

double Player::timeOf(size_t index) const {
  return std::chrono::duration<double>(recording_.timeOf(index)).count();
}

void Player::show(size_t index) {
  if (std::exchange(index_, index) == index) return;
  if (const size_t number = recording_.scenarioNumberAt(index); number != scenario_number_) {
    scenario_number_ = number;
    watched_.takeScene(readRecordedScene(recording_.scenarioAt(index)));
  }
  watched_.takeFrame(recording_.frame(index), clock_ - (position_ - timeOf(index)) / speed);
}

void Player::setPaused(bool paused) {
  watched_.paused = paused;
  watched_.playhead = {};
}

}  // namespace flockd::viewer
