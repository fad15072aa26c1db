#include "viewer/ui/time_line.h"

#include <fmt/core.h>

#include <algorithm>

#include "viewer/model/numbers.h"
#include "viewer/ui/widgets.h"

namespace flockd::viewer {
namespace {

// Ticks a second. The last is flat out.
constexpr std::array<double, 13> kRates{1, 2, 5, 10, 20, 25, 40, 60, 120, 240, 500, 1000, 0};

void showPlayedPart(Player& player) {
  double position = player.position();
  if (showSlider("##position", position, 0, player.duration(),
                 fmt::format("{:.1f} of {:.1f} s", position, player.duration())))
    player.seek(position);
}

void showRunsPast(Session& session) {
  const WatchedRun& watched = session.watched;
  const ViewFrame& frame = *watched.frame;
  const auto now = static_cast<double>(frame.tick);
  const double first = std::min(now, static_cast<double>(watched.earliest_tick));
  const double last =
      watched.paused ? std::max(now, static_cast<double>(watched.latest_tick)) : now;
  std::string text = watched.scene.view.timeText(frame.time);
  if (last > now)
    text += " of " + watched.scene.view.timeText(frame.time + (last - now) * frame.dt);
  double tick = now;
  ImGui::BeginDisabled(!session.remote());
  if (showSlider("##tick", tick, first, last, "time " + text) && session.remote())
    session.remote()->rewind(std::llround(tick));
  ImGui::EndDisabled();
  showTooltip("Drag to go back in time. Change something and press play to continue from there.");
}

void showRate(Session& session) {
  const double rate = session.watched.target_rate;
  const auto* at_least = std::lower_bound(kRates.begin(), kRates.end() - 2, rate);
  auto index = static_cast<double>(rate == 0 ? kRates.size() - 1 : at_least - kRates.begin());
  const bool has_seconds = session.watched.isReady() && session.watched.scene.view.time_unit == "s";
  const std::string text = rate == 0 ? "max speed"
                           : has_seconds
                               ? fmt::format("speed ×{:.3g}", rate * session.watched.frame->dt)
                               : fmt::format("{:g} ticks/s", rate);
  ImGui::BeginDisabled(!session.remote());
  if (showSlider("##rate", index, 0, kRates.size() - 1, text) && session.remote() &&
      kRates[std::lround(index)] != rate)
    session.remote()->setRate(session.watched.target_rate = kRates[std::lround(index)]);
  ImGui::EndDisabled();
  showTooltip("How fast the daemon runs. The far right is as fast as it can.");
}

}  // namespace

void showTimeLine(Session& session, const Viewport& place) {
  beginPane("time", place, kBar);
  ImGui::SetNextItemWidth(-1);
  if (session.player) {
    showPlayedPart(*session.player);
  } else if (session.watched.isReady()) {
    showRunsPast(session);
  }
  ImGui::End();
}

void showSpeed(Session& session) {
  ImGui::SetNextItemWidth(em(8));
  if (!session.player) return showRate(session);
  double& speed = session.player->speed;
  if (showSlider("##speed", speed, 0.1, 10, fmt::format("speed ×{:.2g}", speed), /*is_wide=*/true))
    speed = roundedToDigits(speed, 1);
  showTooltip("Playback speed");
}

}  // namespace flockd::viewer
