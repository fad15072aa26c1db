#include "viewer/ui/plots.h"

#include <fmt/core.h>

#include <algorithm>

#include "viewer/ui/widgets.h"

namespace flockd {
namespace {

std::string figureOf(float value) {
  return std::abs(value) < 1000 ? fmt::format("{:.3g}", value) : fmt::format("{:.0f}", value);
}

std::string meaningOf(const Watched& watched, const std::string& metric) {
  const auto& metrics = watched.catalogue.metrics;
  const auto found = std::ranges::find(metrics, metric, &Catalogue::Entry::name);
  return found == metrics.end() ? "" : found->meaning;
}

// From zero up, with the newest value at the right.
void drawCurve(const std::deque<float>& values, const Viewport& box) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float top = std::max(std::ranges::max(values), 1e-9F);
  const float stride = box.size().x / static_cast<float>(std::max<size_t>(values.size(), 50) - 1);
  float x = box.max.x - stride * static_cast<float>(values.size() - 1);
  for (const float value : values) {
    list.PathLineTo({x, box.max.y - box.size().y * std::max(0.0F, value) / top});
    x += stride;
  }
  list.PathStroke(packed(palette::kBlue), 0, em(0.1F));
  list.AddLine({box.min.x, box.max.y}, toImGui(box.max), packed(palette::kLine));
}

void showPlot(const Watched& watched, const std::string& name) {
  const auto found = watched.series.find(name);
  const bool known = found != watched.series.end();
  const std::string latest = known ? figureOf(found->second.values.back()) : "–";
  const float width = ImGui::GetContentRegionAvail().x;
  showText(name, palette::kQuietText);
  showTooltip(meaningOf(watched, name));
  ImGui::SameLine(ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(latest.c_str()).x);
  showText(latest);

  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::Dummy({width, em(2.2F)});
  if (!known) return;
  const std::deque<float>& values = found->second.values;
  drawCurve(values, {{corner.x, corner.y}, {corner.x + width, corner.y + em(2)}});
  showTooltip(fmt::format("from {} to {}", figureOf(std::ranges::min(values)),
                          figureOf(std::ranges::max(values))));
}

}  // namespace

void showPlots(Session& session) {
  for (const std::string& name : session.plotted) showPlot(session.watched, name);
  ImGui::SetNextItemWidth(-1);
  if (!ImGui::BeginCombo("##metrics", "Choose metrics", ImGuiComboFlags_HeightLargest)) return;
  for (const auto& [name, series] : session.watched.series) {
    bool plotted = session.plotted.contains(name);
    if (ImGui::Checkbox(name.c_str(), &plotted) && session.plotted.erase(name) == 0) {
      session.plotted.insert(name);
    }
    showTooltip(meaningOf(session.watched, name));
  }
  ImGui::EndCombo();
}

}  // namespace flockd
