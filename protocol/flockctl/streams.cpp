#include "protocol/flockctl/streams.h"

#include <fmt/core.h>

#include <functional>

#include "common/json.h"
#include "protocol/flockctl/output.h"
#include "protocol/recording.h"
#include "protocol/view/frame.h"
#include "protocol/view/topic.h"

namespace flockd {
namespace {

// The daemon's end is an end of the stream. Losing touch with a daemon that may be running is not.
bool hasDaemonEnded(const ConnectionError& error) {
  using Cause = ConnectionError::Cause;
  return error.cause() == Cause::kAbsent || error.cause() == Cause::kClosed;
}

// Returns false if the daemon ended first.
bool follow(Feed& feed, const std::function<void(const Delivery&)>& take) {
  try {
    while (const std::optional<Delivery> delivery = feed.next()) take(*delivery);
    return true;
  } catch (const ConnectionError& error) {
    if (!hasDaemonEnded(error)) throw;
    fmt::print(stderr, "flockctl: the daemon has stopped\n");
    return false;
  }
}

}  // namespace

void watchEvents(Client& client, const std::string& kind, FeedLimits limits) {
  Feed feed(client, "events", kind, limits);
  follow(feed, [](const Delivery& event) { printText(event.payload + '\n'); });
}

void recordFrames(Client& client, const std::filesystem::path& path, FeedLimits limits) {
  using std::chrono::microseconds;
  Feed feed(client, "stream", std::string(kWholeViewTopic), limits);
  RecordingWriter writer(path);
  std::chrono::system_clock::time_point first_made;
  std::optional<uint64_t> revision;
  microseconds length{0};
  size_t frames = 0;
  const auto keep = [&](const Delivery& delivery) {
    const ViewFrame frame(delivery.bytes());
    if (frames == 0) first_made = frame.made_at;
    if (std::exchange(revision, frame.revision) != frame.revision) {
      writer.addScenario(toText(feed.ask({{"cmd", "get"}}).at("scenario")));
    }
    length = std::chrono::duration_cast<microseconds>(frame.made_at - first_made);
    writer.addFrame(delivery.payload, length);
    ++frames;
  };
  std::string cut_short_by;
  try {
    const bool has_limit = limits.seconds || limits.messages;
    if (!follow(feed, keep) && has_limit) cut_short_by = "the daemon stopped before its end";
  } catch (const ConnectionError& error) {
    cut_short_by = error.what();
  }
  if (frames == 0) throw std::runtime_error("no frame came, so there is no recording");
  const double seconds = std::chrono::duration<double>(length).count();
  reportFile(path, {{"ok", cut_short_by.empty()}, {"frames", frames}, {"seconds", seconds}});
  if (cut_short_by.empty()) return;
  throw std::runtime_error(
      fmt::format("the recording was cut short after {:.1f} s: {}", seconds, cut_short_by));
}

}  // namespace flockd
