#include "viewer/ui/widgets.h"

#include <algorithm>

namespace flockd::viewer {
namespace {

constexpr ImGuiWindowFlags kFixedWindow = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                          ImGuiWindowFlags_NoMove |
                                          ImGuiWindowFlags_NoFocusOnAppearing;

}  // namespace

std::string labelOf(std::string name) {
  if (const std::string group = "weights."; name.starts_with(group)) {
    name = name.substr(group.size()) + " weight";
  }
  std::ranges::replace(name, '_', ' ');
  std::ranges::replace(name, '.', ' ');
  return name;
}

void showText(const std::string& text, Color color) {
  ImGui::PushStyleColor(ImGuiCol_Text, packed(color));
  ImGui::TextUnformatted(text.c_str());
  ImGui::PopStyleColor();
}

void showWrappedText(const std::string& text, Color color, float width) {
  ImGui::PushTextWrapPos(width);
  showText(text, color);
  ImGui::PopTextWrapPos();
}

void showTooltip(const std::string& text) {
  if (text.empty() || !ImGui::IsItemHovered() || ImGui::IsAnyItemActive()) return;
  ImGui::BeginTooltip();
  showWrappedText(text, palette::kText, em(22));
  ImGui::EndTooltip();
}

bool showToggle(const char* label, bool on, float width) {
  if (on) {
    const ImU32 lit = packed(mix(palette::kControl, palette::kBlue, 0.4F));
    ImGui::PushStyleColor(ImGuiCol_Button, lit);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, lit);
  }
  const bool clicked = ImGui::Button(label, {width, 0});
  ImGui::PopStyleColor(on ? 2 : 0);
  return clicked;
}

void showRowLabel(const std::string& label, const std::string& tooltip) {
  ImGui::AlignTextToFramePadding();
  showText(label, palette::kQuietText);
  showTooltip(tooltip);
  ImGui::SameLine(em(10));
  ImGui::SetNextItemWidth(-1);
}

void beginPane(const char* name, const Viewport& place, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(toImGui(place.min));
  ImGui::SetNextWindowSize(toImGui(place.size()));
  ImGui::Begin(name, nullptr,
               kFixedWindow | ImGuiWindowFlags_NoBackground |
                   ImGuiWindowFlags_NoBringToFrontOnFocus | flags);
}

void beginCard(const char* name, Pixel anchor, Pixel pivot, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(toImGui(anchor), ImGuiCond_Always, toImGui(pivot));
  ImGui::Begin(name, nullptr, kFixedWindow | ImGuiWindowFlags_AlwaysAutoResize | flags);
}

}  // namespace flockd::viewer
