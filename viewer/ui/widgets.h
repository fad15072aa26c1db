#pragma once

#include <string>

#include "viewer/draw/canvas.h"

// The small parts that the panels are made of.
namespace flockd::viewer {

constexpr ImGuiWindowFlags kFixedWindow =
    ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove;
constexpr ImGuiWindowFlags kBar = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

// Converts a number of font heights to pixels.
inline float em(float count) { return count * ImGui::GetFontSize(); }

// A key or metric in words: "weights.cohesion" is "cohesion weight".
std::string labelOf(std::string name);

// Users' text goes through these, which read no format or label marks in it.
void showText(const std::string& text, Color color = palette::kText);
void showWrappedText(const std::string& text, Color color = palette::kQuietText, float width = 0);

// For the item before it, when the pointer rests on that.
void showTooltip(const std::string& text);

// A button that looks pressed while `on`. Returns true when it is clicked.
bool showToggle(const char* label, bool on, float width = 0);

// Its handle runs below the text, which it never covers. A wide one is logarithmic.
bool showSlider(const char* id, double& value, double low, double high, const std::string& text,
                bool is_wide = false);

// A key to the colours that a ramp gives from 0 to 1.
void showRamp(const std::string& low, Color (*ramp)(float), const std::string& high);

// A name, with room for a control after it, or below a long one.
void showRowLabel(const std::string& label, const std::string& tooltip = {});

// Each begins an ImGui window. A pane fills a part of the window whose ground is already painted.
// A card floats, fits what it holds, and has the point `pivot` of its own extent at `anchor`.
void beginPane(const char* name, const Viewport& place, ImGuiWindowFlags flags = 0);
void beginCard(const char* name, Pixel anchor, Pixel pivot, ImGuiWindowFlags flags = 0);

}  // namespace flockd::viewer
