#include "viewer/ui/bars.h"

#include <fmt/core.h>

#include "viewer/model/numbers.h"
#include "viewer/ui/time_line.h"
#include "viewer/ui/widgets.h"

namespace flockd::viewer {
namespace {

void showFileButtons(Session& session) {
  ImGui::BeginDisabled(!session.remote());
  if (ImGui::Button("New")) ImGui::OpenPopup("new");
  showTooltip("Start an empty world to draw in");
  ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y});
  if (ImGui::BeginPopup("new")) {
    for (const auto& blank : session.watched.catalogue.blank_worlds) {
      if (!ImGui::Selectable(blank.name.c_str()) || !session.remote()) continue;
      session.remote()->loadBlank(blank);
    }
    ImGui::EndPopup();
  }
  ImGui::SameLine();
  if (ImGui::Button("Open")) session.wanted_dialog = FileAction::kOpen;
  showTooltip("Start a scenario file (Ctrl+O)");
  ImGui::EndDisabled();
  ImGui::SameLine();
  if (ImGui::Button("Save")) session.wanted_dialog = FileAction::kSave;
  showTooltip("Write the scenario to a file (Ctrl+S), or under a new name at once (S)");
}

// They are never greyed out for having nothing to do, since the daemon's word on that comes late.
void showUndoButtons(Session& session) {
  const auto show = [&](const char* label, const std::string& command, const char* keys) {
    ImGui::PushStyleColor(ImGuiCol_Text,
                          packed(command.empty() ? palette::kQuietText : palette::kText));
    const bool clicked = ImGui::Button(label);
    ImGui::PopStyleColor();
    showTooltip(
        fmt::format("{} {} ({})", label, command.empty() ? "nothing" : labelOf(command), keys));
    return clicked && session.remote();
  };
  ImGui::BeginDisabled(!session.remote());
  if (show("Undo", session.watched.undo, "Ctrl+Z")) session.remote()->undo();
  ImGui::SameLine();
  if (show("Redo", session.watched.redo, "Ctrl+Y")) session.remote()->redo();
  ImGui::EndDisabled();
}

void showTransport(Session& session) {
  ImGui::BeginDisabled(!session.player && !session.remote());
  if (ImGui::Button(session.watched.paused ? "▶###pause" : "❚❚###pause", {em(2.4F), 0})) {
    session.togglePause();
  }
  showTooltip("Pause or resume (Space)");
  ImGui::SameLine();
  if (ImGui::Button("▶❚", {em(2.4F), 0})) session.step();
  showTooltip("One step (.)");
  ImGui::SameLine();
  if (ImGui::Button("↺", {em(2.4F), 0})) session.restart(!ImGui::GetIO().KeyShift);
  showTooltip("Restart with a new seed (R), or with the same seed (Shift+R)");
  ImGui::EndDisabled();
}

void showExports(Session& session) {
  if (ImGui::Button("Picture")) session.wanted_export = Export::kScreenshot;
  showTooltip("Save a PNG in the current folder (P)");
  ImGui::SameLine();
  if (showToggle(session.filming ? "■ Stop###film" : "Video###film", session.filming, em(4.2F))) {
    session.wanted_export = ImGui::GetIO().KeyShift ? Export::kGif : Export::kMp4;
  }
  showTooltip("Start or stop an MP4 (V) or a GIF (Shift+V)");
  ImGui::SameLine();
  if (showToggle("Help", session.look.help)) session.look.help = !session.look.help;
}

void showColorKey(Coloring coloring, const ViewFrame& frame, bool is_y_up) {
  if (coloring >= Coloring::kState && indexOfState(coloring) < frame.states.size()) {
    const ViewState& state = frame.states[indexOfState(coloring)];
    return showRamp(fmt::format("{:.10} {:.3g}", state.name, state.low), speedColor,
                    fmt::format("{:.3g}", state.high));
  }
  if (coloring == Coloring::kSpeed) return showRamp("still", speedColor, "fast");
  if (coloring == Coloring::kEnergy) return showRamp("tired", energyColor, "fed");
  showText((coloring == Coloring::kHeading ? "" : "colour by ") +
               std::string(kColoringNames[std::min(size_t(coloring), kColoringNames.size() - 1)]),
           palette::kQuietText);
  if (coloring != Coloring::kHeading) return;
  float turn = 0;
  for (const char* arrow : {"→", "↘", "↓", "↙", "←", "↖", "↑", "↗"}) {
    ImGui::SameLine(0, em(turn == 0 ? 0.5F : 0.05F));
    showText(arrow, headingColor(is_y_up ? -turn : turn));
    turn += 0.125F;
  }
}

void showScale(const Camera& camera, const SceneView& view) {
  const double units = roundLength(em(6) / camera.zoom());
  const auto pixels = static_cast<float>(units * camera.zoom());
  const ImVec2 at = ImGui::GetCursorScreenPos();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (const Pixel point :
       {Pixel{0, em(0.35F)}, {0, em(0.7F)}, {pixels, em(0.7F)}, {pixels, em(0.35F)}}) {
    list.PathLineTo({std::floor(at.x + point.x) + 0.5F, std::floor(at.y + point.y) + 0.5F});
  }
  list.PathStroke(packed(palette::kQuietText));
  ImGui::Dummy({pixels, em(1)});
  ImGui::SameLine();
  showText(view.lengthText(units), palette::kQuietText);
}

// Each figure has its own room, so that the others stay still as it changes. In a narrow window the
// last ones are left out.
void showStatistics(const Session& session, float x, float end) {
  const WatchedRun& watched = session.watched;
  const ViewFrame& frame = *watched.frame;
  const auto show = [&](const std::string& before, const std::string& value,
                        const std::string& after, float room) {
    x += em(room);
    if (x > end) return;
    ImGui::SameLine(x - em(room));
    showText(before, palette::kQuietText);
    ImGui::SameLine(0, 0);
    showText(value);
    ImGui::SameLine(0, 0);
    showText(after, palette::kQuietText);
  };
  show("", groupedDigits(frame.count), frame.count == 1 ? " agent" : " agents", 9);
  show("time ", watched.scene.view.timeText(frame.time), "", 7.5F);
  show("tick ", groupedDigits(frame.tick), "", 7.5F);
  if (!session.player) show("", fmt::format("{:.0f}", watched.tick_rate), " ticks/s", 6.5F);
  show("", fmt::format("{:.0f}", session.frame_rate), " frames/s", 6.5F);
}

}  // namespace

void showToolBar(Session& session, const Viewport& place) {
  beginPane("top", place, kBar);
  const float exports_at = place.size().x - em(13.6F);
  if (!session.player) {
    showFileButtons(session);
    ImGui::SameLine(0, em(1.2F));
    showUndoButtons(session);
    ImGui::SameLine(0, em(1.2F));
  }
  showTransport(session);
  ImGui::SameLine();
  showSpeed(session);
  ImGui::SameLine(std::max(exports_at, ImGui::GetItemRectMax().x + em(0.5F)));
  showExports(session);
  ImGui::End();
}

void showStatusBar(const Session& session, const Viewport& place) {
  const WatchedRun& watched = session.watched;
  beginPane("status", place, kBar);
  const bool healthy = watched.error_message.empty() && !watched.stalled && watched.isReady();
  showText("●", !healthy ? palette::kRed : watched.paused ? palette::kAmber : palette::kGreen);
  ImGui::SameLine();
  showText(stateOf(watched) + (watched.watch_only ? ", watching" : ""));
  if (healthy) {
    const float key_at = place.size().x - em(24);
    showStatistics(session, em(watched.watch_only ? 11.5F : 7), key_at);
    ImGui::SameLine(key_at);
    showColorKey(session.coloring, *watched.frame, watched.scene.has_floor_plan);
    ImGui::SameLine(place.size().x - em(11));
    showScale(session.camera, watched.scene.view);
  }
  ImGui::End();
}

}  // namespace flockd::viewer
