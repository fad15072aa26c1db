#include "protocol/flockctl/loadtest.h"

#include <deque>
#include <future>
#include <set>

#include "common/error.h"
#include "common/json.h"
#include "common/system.h"
#include "protocol/flockctl/feed.h"
#include "protocol/flockctl/load_viewers.h"
#include "protocol/percentiles.h"
#include "protocol/view/frame.h"

namespace flockd {
namespace {

using namespace std::chrono_literals;
using LoadClock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

// Counts the frames of the healthy viewers, and lets the slow ones take five a second.
class FrameCount {
 public:
  FrameCount(std::unique_ptr<LoadViewers> viewers, size_t healthy)
      : viewers_(std::move(viewers)), last_ticks_(healthy) {}

  void read(std::chrono::milliseconds wait) {
    viewers_->readHealthy(wait, std::bind_front(&FrameCount::take, this));
    if (LoadClock::now() < slow_due_) return;
    slow_due_ = LoadClock::now() + 200ms;
    viewers_->readSlow();
  }

  // Reads until each healthy subscriber has had this tick, or the time is up.
  void readUpTo(uint64_t tick, LoadClock::duration patience) {
    const auto is_behind = [&](const std::optional<uint64_t>& last) { return last < tick; };
    const auto deadline = LoadClock::now() + patience;
    while (std::ranges::any_of(last_ticks_, is_behind) && LoadClock::now() < deadline) read(10ms);
  }

  // Only frames of the ticks after `first`, up to `last`, are counted.
  void countTicks(uint64_t first, uint64_t last) { counted_ = {first, last}; }

  // Viewers get only some ticks of a fast run: then those that any subscriber saw were sent.
  Json report(bool every_tick_sent, double seconds) {
    const auto is_too_late = [&](uint64_t tick) { return tick > counted_.second; };
    std::erase_if(seen_, is_too_late);
    const uint64_t sent = every_tick_sent ? counted_.second - counted_.first : seen_.size();
    std::vector<double> ages, rates(last_ticks_.size());
    for (const Arrival& arrival : arrivals_) {
      if (is_too_late(arrival.tick)) continue;
      ages.push_back(arrival.age_ms);
      rates[arrival.viewer] += 1 / seconds;
    }
    const uint64_t expected = std::max<uint64_t>(sent * last_ticks_.size(), ages.size());
    const uint64_t lost = expected - ages.size();
    Json report{{"frames_received", ages.size()},
                {"frames_lost", lost},
                {"frames_lost_percent", lost == 0 ? 0 : 100 * double(lost) / double(expected)},
                {"least_frames_per_second", rates.empty() ? 0 : std::ranges::min(rates)},
                {"frame_age_ms", percentilesOf(std::move(ages))}};
    viewers_->addTo(report);
    return report;
  }

 private:
  struct Arrival {
    size_t viewer;
    uint64_t tick;
    double age_ms;
  };

  void take(size_t viewer, std::span<const uint8_t> bytes) {
    const ViewFrame frame(bytes);
    if (std::exchange(last_ticks_[viewer], frame.tick) == frame.tick) return;  // a repeat
    if (frame.tick <= counted_.first || frame.tick > counted_.second) return;
    seen_.insert(frame.tick);
    const Milliseconds age = std::chrono::system_clock::now() - frame.made_at;
    arrivals_.push_back({viewer, frame.tick, age.count()});
  }

  std::unique_ptr<LoadViewers> viewers_;
  LoadClock::time_point slow_due_;
  std::vector<std::optional<uint64_t>> last_ticks_;
  std::pair<uint64_t, uint64_t> counted_{0, 0};
  std::set<uint64_t> seen_;
  std::deque<Arrival> arrivals_;
};

Json harmlessCommand(Client& client) {
  const Json scenario = client.call({{"cmd", "get"}}).at("scenario");
  return {{"cmd", "set"}, {"values", {{"dt", scenario.at("dt")}}}};
}

// Commands go out on time however late the replies are, so a stall shows in every latency.
Json sendCommands(const Address& control, Timeouts timeouts, const Json& command,
                  const LoadOptions& options) {
  constexpr size_t kMostAhead = 10'000;
  Client client(control, timeouts);
  std::deque<LoadClock::time_point> sent_at;
  std::vector<double> latencies;
  size_t sent = 0, refused = 0;
  const auto start = LoadClock::now();
  for (bool sending = true; sending || !sent_at.empty();) {
    const double spent = Milliseconds(LoadClock::now() - start).count() / 1000;
    const double due = options.commands_per_second * std::min(spent, options.seconds);
    for (; sending && double(sent + 1) <= due && sent_at.size() < kMostAhead; ++sent) {
      sent_at.push_back(LoadClock::now());
      client.send(command);
    }
    sending = spent < options.seconds && !isInterrupted();
    for (auto reply = client.receive(1ms); reply; reply = client.receive(0ms)) {
      latencies.push_back(Milliseconds(LoadClock::now() - sent_at.front()).count());
      sent_at.pop_front();
      if (reply->at("ok") == false) ++refused;
    }
  }
  return {
      {"commands_sent", sent},
      {"commands_refused", refused},
      {"commands_per_second", 1000 * double(sent) / Milliseconds(LoadClock::now() - start).count()},
      {"command_latency_ms", percentilesOf(std::move(latencies))}};
}

Json daemonReport(const Json& before, const Json& after) {
  const auto growth = [&](const char* key) {
    return after.at(key).get<double>() - before.at(key).get<double>();
  };
  return {{"agents", after.at("count")},
          {"seconds", growth("uptime_seconds")},
          {"tick_rate", growth("tick") / growth("uptime_seconds")},
          {"late_ticks", static_cast<uint64_t>(growth("late_ticks"))},
          {"step_ms", after.at("step_ms")},
          {"memory_bytes_before", before.at("memory_bytes")},
          {"memory_bytes_after", after.at("memory_bytes")}};
}

}  // namespace

Json runLoadTest(const Address& control, Timeouts timeouts, const LoadOptions& options) {
  if (options.slow + options.frozen > options.subscribers) {
    throw InputError("usage", "--slow and --frozen are counted among --subscribers");
  }
  allowManySockets();
  Client client(control, timeouts);
  const auto status = [&] { return client.call({{"cmd", "status"}}); };
  const Json command =
      options.command.empty() ? harmlessCommand(client) : parseJson(options.command);
  const bool is_direct = options.web_link.empty();
  FrameCount viewers(is_direct
                         ? streamViewers(besideControl(control, status().at("stream")), options)
                         : webViewers(options),
                     options.healthy());
  viewers.readUpTo(0, 10s);

  const Json before = status();
  const uint64_t first = before.at("tick");
  viewers.countTicks(first, UINT64_MAX);
  auto commands = std::async(std::launch::async, sendCommands, control, timeouts, command, options);
  while (commands.wait_for(0s) != std::future_status::ready) viewers.read(10ms);
  Json report = commands.get();
  const Json after = status();
  const uint64_t last = std::max<uint64_t>(first, after.at("tick"));
  viewers.countTicks(first, last);
  viewers.readUpTo(last, 1s);

  report.update(daemonReport(before, after));
  const bool every_tick_sent =
      is_direct && after.at("rate") > 0 && after.at("rate") <= kFastestShown;
  report.update(viewers.report(every_tick_sent, report.at("seconds")));
  report.update({{"subscribers", options.subscribers},
                 {"subscribers_slow", options.slow},
                 {"subscribers_frozen", options.frozen}});
  return report;
}

}  // namespace flockd
