#include "protocol/flockctl/streams.h"

#include <fmt/core.h>

#include <functional>

#include "common/json.h"
#include "protocol/flockctl/output.h"
#include "protocol/flockctl/recorder.h"
#include "protocol/missed_events.h"
#include "protocol/view/topic.h"

namespace flockd {
namespace {

// Events that wait here are still printed after the daemon has stopped.
constexpr int kQueuedEvents = 100'000;

// The daemon's end is an end of the stream. Losing touch with a daemon that may be running is not.
bool hasDaemonEnded(const ConnectionError& error) {
  using Cause = ConnectionError::Cause;
  return error.cause() == Cause::kAbsent || error.cause() == Cause::kClosed;
}

// Returns false if the daemon ended first.
bool follow(Feed& feed, const std::function<void(const StreamMessage&)>& take) {
  try {
    while (const std::optional<StreamMessage> delivery = feed.next()) take(*delivery);
    return true;
  } catch (const ConnectionError& error) {
    if (!hasDaemonEnded(error)) throw;
    fmt::print(stderr, "flockctl: the daemon has stopped\n");
    return false;
  }
}

}  // namespace

void watchEvents(Client& client, const Printer& printer, const std::string& kind,
                 FeedLimits limits) {
  Feed feed(client, "events", kind, limits);
  feed.subscriber().setQueuedMessages(kQueuedEvents);
  feed.subscriber().addTopic(std::string(kTallyKind));
  MissedEvents missed(kind);
  uint64_t all_missed = 0;
  follow(feed, [&](const StreamMessage& event) {
    const std::optional<uint64_t> count = missed.note(event.topic, event.payload);
    if (!count) return printer.printRow(event.payload);
    if (*count > 0) fmt::print(stderr, "flockctl: missed {} events\n", *count);
    all_missed += *count;
  });
  if (all_missed > 0)
    throw std::runtime_error(fmt::format("{} events were missed in all", all_missed));
}

void recordFrames(Client& client, const Printer& printer, const std::filesystem::path& path,
                  FeedLimits limits) {
  Feed feed(client, "stream", std::string(kWholeViewTopic), limits);
  Recorder recorder(feed, path, limits);
  std::string cut_short_by;
  try {
    const bool daemon_lives =
        follow(feed, [&](const StreamMessage& frame) { recorder.add(frame); });
    if (recorder.isShortOfLimit() && !isInterrupted()) {
      cut_short_by = daemon_lives ? "no more frames came" : "the daemon stopped";
    }
  } catch (const ConnectionError& error) {
    cut_short_by = error.what();
  }
  if (recorder.frames() == 0) throw std::runtime_error("no frame came, so there is no recording");
  reportFile(printer, path,
             {{"ok", cut_short_by.empty()},
              {"frames", recorder.frames()},
              {"seconds", recorder.seconds()}});
  if (cut_short_by.empty()) return;
  throw std::runtime_error(fmt::format("the recording was cut short after {:.1f} s: {}",
                                       recorder.seconds(), cut_short_by));
}

}  // namespace flockd
