#include "viewer/ui/overlays.h"

#include <fmt/core.h>

#include "viewer/keys.h"
#include "viewer/model/numbers.h"
#include "viewer/ui/widgets.h"

namespace flockd::viewer {
namespace {

void showHelpRow(const std::string& input, const std::string& meaning, float width) {
  showText(input, palette::kBlue);
  ImGui::SameLine(em(7));
  showWrappedText(meaning, palette::kText, ImGui::GetCursorPosX() + width);
}

}  // namespace

void showTrouble(const Session& session) {
  const WatchedRun& watched = session.watched;
  const bool is_absent =
      watched.link == WatchedRun::Link::kWaiting || watched.link == WatchedRun::Link::kLost;
  if (!is_absent && watched.error_message.empty()) return;
  beginCard("trouble", session.camera.viewport().center(), {0.5F, 0.5F}, ImGuiWindowFlags_NoInputs);
  if (is_absent) {
    showText(watched.link == WatchedRun::Link::kLost
                 ? "The daemon has gone. Waiting for the next one."
                 : "Waiting for a daemon.");
  }
  showWrappedText(watched.error_message.empty() ? watched.source : watched.error_message,
                  is_absent ? palette::kQuietText : palette::kRed, em(34));
  ImGui::End();
}

void showNotices(Session& session) {
  const auto& notices = session.watched.notices.current();
  if (notices.empty()) return;
  const Viewport& stage = session.camera.viewport();
  beginCard("notices", {stage.center().x, stage.max.y - em(1.2F)}, {0.5F, 1},
            ImGuiWindowFlags_NoInputs);
  for (const Notices::Notice& notice : notices) {
    showWrappedText(notice.text, notice.is_error ? palette::kAmber : palette::kText,
                    std::min(em(40), stage.size().x - em(2)));
  }
  ImGui::End();
}

void showToolHint(const Session& session) {
  if (!draws(session.tool) || !session.remote() || session.look.formulas) return;
  const Viewport& stage = session.camera.viewport();
  beginCard("hint", {stage.center().x, stage.min.y}, {0.5F, 0},
            ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoBackground);
  showWrappedText(kTools[static_cast<size_t>(session.tool)].meaning, palette::kQuietText,
                  stage.size().x - em(2));
  ImGui::End();
}

void showDensityKey(const Session& session, double top) {
  const Viewport& stage = session.camera.viewport();
  beginCard("density", {stage.min.x + em(0.3F), stage.max.y - em(0.3F)}, {0, 1},
            ImGuiWindowFlags_NoInputs);
  showRamp("0", densityColor,
           figureText(top) + " " + session.watched.scene.view.unitText("agents/area"));
  ImGui::End();
}

// In a small window it has one column, and scrolls.
void showHelp(const Session& session) {
  if (!session.look.help) return;
  const Pixel window{ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y};
  const float width = std::clamp((window.x - em(20)) / 2, em(17), em(26));
  ImGui::SetNextWindowSizeConstraints({0, 0}, {window.x - em(1), window.y - em(6)});
  beginCard("help", window * 0.5F, {0.5F, 0.5F});
  ImGui::BeginGroup();
  showText("Keys", palette::kQuietText);
  for (const KeyBinding& binding : keyBindings()) {
    if (!binding.label.empty()) showHelpRow(binding.label, binding.meaning, width);
  }
  ImGui::EndGroup();
  if (window.x >= em(54)) ImGui::SameLine(0, em(1));
  ImGui::BeginGroup();
  showText("Mouse", palette::kQuietText);
  showHelpRow("right click", "add an obstacle", width);
  showHelpRow("wheel", "zoom", width);
  showHelpRow("middle drag", "pan, or orbit in 3-D, where Shift pans", width);
  showHelpRow("on a slider", "Ctrl+click to type, right click for the scenario's value", width);
  showHelpRow("Shift+draw", "do not snap", width);
  showText("Tools of the left button", palette::kQuietText);
  for (size_t index = 0; !draws(Tool(index)); ++index)
    showHelpRow(fmt::format("{}  {}", index + 1, kTools[index].name), kTools[index].meaning, width);
  ImGui::EndGroup();
  ImGui::End();
}

}  // namespace flockd::viewer
