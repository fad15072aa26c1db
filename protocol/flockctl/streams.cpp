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

void follow(Feed& feed, const std::function<void(const Delivery&)>& take) {
  try {
    while (const std::optional<Delivery> delivery = feed.next()) take(*delivery);
  } catch (const ConnectionError&) {
    fmt::print(stderr, "flockctl: the daemon has stopped\n");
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
  std::optional<RecordingWriter> writer;  // an older file stays until there is a frame to keep
  std::chrono::system_clock::time_point first_made;
  std::optional<uint64_t> revision;
  microseconds length{0};
  size_t frames = 0;
  follow(feed, [&](const Delivery& delivery) {
    const ViewFrame frame(delivery.bytes());
    if (!writer) {
      writer.emplace(path);
      first_made = frame.made_at;
    }
    if (std::exchange(revision, frame.revision) != frame.revision) {
      writer->addScenario(toText(client.call({{"cmd", "get"}}).at("scenario")));
    }
    length = std::chrono::duration_cast<microseconds>(frame.made_at - first_made);
    writer->addFrame(delivery.payload, length);
    ++frames;
  });
  if (frames == 0) throw std::runtime_error("no frame came, so there is no recording");
  printResult({{"ok", true},
               {"file", path.string()},
               {"frames", frames},
               {"seconds", std::chrono::duration<double>(length).count()}});
}

}  // namespace flockd
