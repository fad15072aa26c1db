#include "viewer/ui/overlays.h"

#include <fmt/core.h>

#include "viewer/keys.h"
#include "viewer/pointer.h"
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
    showWrappedText(notice.text, notice.is_error ? palette::kAmber : palette::kText, em(40));
  }
  ImGui::End();
}

void showHelp(const Session& session) {
  if (!session.look.help) return;
  beginCard("help", session.camera.viewport().center(), {0.5F, 0.5F});
  ImGui::BeginGroup();
  showText("Keys", palette::kQuietText);
  for (const KeyBinding& binding : keyBindings()) {
    if (!binding.label.empty()) showHelpRow(binding.label, binding.meaning, em(17));
  }
  ImGui::EndGroup();
  ImGui::SameLine(0, em(2));
  ImGui::BeginGroup();
  showText("Mouse", palette::kQuietText);
  showHelpRow("right click", "add an obstacle", em(22));
  showHelpRow("wheel", "zoom", em(22));
  showHelpRow("middle drag", "pan, or orbit in 3-D, where Shift pans; the right button does too",
              em(22));
  showHelpRow("on a slider", "Ctrl+click to type, right click for the default", em(22));
  showText("Tools of the left button", palette::kQuietText);
  for (size_t index = 0; index < kTools.size(); ++index) {
    showHelpRow(fmt::format("{}  {}", index + 1, kTools[index].name), kTools[index].meaning,
                em(22));
  }
  ImGui::EndGroup();
  ImGui::End();
}

}  // namespace flockd::viewer
