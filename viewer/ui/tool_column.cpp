#include "viewer/ui/tool_column.h"

#include <fmt/core.h>

#include <algorithm>

#include "viewer/ui/widgets.h"

namespace flockd::viewer {
namespace {

void showToolNumber(const char* label, const std::string& unit, double& number, double most = 1e9) {
  showText(label, palette::kQuietText);
  ImGui::SetNextItemWidth(-1);
  double edited = number;
  if (ImGui::DragScalar("##number", ImGuiDataType_Double, &edited, float(number / 100), nullptr,
                        nullptr, "%.3g") &&
      edited > 0)
    number = std::min(edited, most);
  showTooltip(unit + ". Drag to change it, or double click to type.");
}

void showToolSetting(Session& session) {
  ToolSettings& tools = session.tools;
  const auto in = [&](const char* unit) {
    return "In " + session.watched.scene.view.unitText(unit);
  };
  switch (session.tool) {
    case Tool::kObstacle:
    case Tool::kWall:
    case Tool::kRoom: return showToolNumber("thickness", in("length"), tools.thickness);
    case Tool::kDoor: return showToolNumber("width", in("length"), tools.door_width);
    case Tool::kGroup: return showToolNumber("density", in("agents/area"), tools.density);
    case Tool::kSource: return showToolNumber("rate", in("agents/time"), tools.rate);
    case Tool::kZone: return showToolNumber("speed ×", "A factor", tools.speed_factor, 10);
    case Tool::kGauge: ImGui::Checkbox("area", &tools.gauges_area); break;
    default: break;
  }
}

}  // namespace

void showToolColumn(Session& session, const Viewport& place) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.4F), 0});
  beginPane("tools", place, ImGuiWindowFlags_NoScrollbar);
  ImGui::PopStyleVar();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, std::floor(em(0.2F))});
  for (size_t index = 0; index < kTools.size(); ++index) {
    const auto tool = Tool(index);
    if (tool == Tool::kWall)
      showText(session.camera.hasDepth() ? "2-D only" : "Draw", palette::kQuietText);
    ImGui::BeginDisabled(!session.remote() || (draws(tool) && session.camera.hasDepth()));
    if (showToggle(kTools[index].name, session.tool == tool, -1)) session.tool = tool;
    ImGui::EndDisabled();
    showTooltip(draws(tool) ? kTools[index].meaning
                            : fmt::format("{} ({})", kTools[index].meaning, index + 1));
  }
  showToolSetting(session);
  ImGui::PopStyleVar();
  ImGui::End();
}

}  // namespace flockd::viewer
