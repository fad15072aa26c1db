#include "viewer/ui/widgets.h"

#include <algorithm>

namespace flockd::viewer {

std::string labelOf(std::string name) {
  if (const std::string group = "weights."; name.starts_with(group)) {
    name = name.substr(group.size()) + " weight";
  }
  if (name.starts_with("gauges.") || name.starts_with("goals.")) name.erase(0, name.find('.') + 1);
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

bool showSlider(const char* id, double& value, double low, double high, const std::string& text,
                bool is_wide) {
  const ImGuiSliderFlags flags = ImGuiSliderFlags_NoRoundToFormat | ImGuiSliderFlags_NoInput |
                                 (is_wide ? ImGuiSliderFlags_Logarithmic : 0);
  ImGui::PushStyleColor(ImGuiCol_Text, 0);  // its own text would read marks in the user's
  const bool moved =
      ImGui::SliderScalar(id, ImGuiDataType_Double, &value, &low, &high, "%.6f", flags);
  ImGui::PopStyleColor();
  const double share =
      is_wide ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
  const ImVec2 min = ImGui::GetItemRectMin(), max = ImGui::GetItemRectMax();
  const float half = em(0.27F), inset = 2 + half;
  const float x =
      min.x + inset + (max.x - min.x - 2 * inset) * (share > 0 ? float(std::min(share, 1.0)) : 0);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto color = [](Color one) { return ImGui::GetColorU32(packed(one)); };
  list.AddRectFilled({min.x, max.y - em(0.14F)}, {x, max.y}, color(Color::hex(0x3A78A8)));
  list.AddRectFilled({x - half, max.y - em(0.2F)}, {x + half, max.y + em(0.1F)},
                     color(palette::kBlue));
  const ImVec2 size = ImGui::CalcTextSize(text.c_str());
  list.AddText({std::max(min.x, (min.x + max.x - size.x) / 2), min.y + em(0.1F)},
               color(palette::kText), text.c_str());
  return moved;
}

void showRamp(const std::string& low, Color (*ramp)(float), const std::string& high) {
  constexpr int kSteps = 24;
  showText(low, palette::kQuietText);
  ImGui::SameLine();
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float width = std::round(em(0.2F));
  for (int step = 0; step < kSteps; ++step) {
    const float left = at.x + width * static_cast<float>(step);
    ImGui::GetWindowDrawList()->AddRectFilled(
        {left, at.y + em(0.3F)}, {left + width, at.y + em(0.75F)},
        packed(ramp(static_cast<float>(step) / (kSteps - 1))));
  }
  ImGui::SameLine(0, width * kSteps + em(0.8F));
  showText(high, palette::kQuietText);
}

void showRowLabel(const std::string& label, const std::string& tooltip) {
  ImGui::AlignTextToFramePadding();
  showText(label, palette::kQuietText);
  showTooltip(tooltip);
  if (ImGui::GetItemRectSize().x < em(9.1F)) ImGui::SameLine();
  ImGui::SetCursorPosX(em(10.2F));
  ImGui::SetNextItemWidth(-1);
}

void beginPane(const char* name, const Viewport& place, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(toImGui(place.min));
  ImGui::SetNextWindowSize(toImGui(place.size()));
  ImGui::Begin(name, nullptr,
               kFixedWindow | ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoBackground |
                   ImGuiWindowFlags_NoBringToFrontOnFocus | flags);
}

void beginCard(const char* name, Pixel anchor, Pixel pivot, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(toImGui(anchor), ImGuiCond_Always, toImGui(pivot));
  ImGui::Begin(name, nullptr,
               kFixedWindow | ImGuiWindowFlags_NoFocusOnAppearing |
                   ImGuiWindowFlags_AlwaysAutoResize | flags);
}

}  // namespace flockd::viewer
