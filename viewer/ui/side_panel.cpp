#include "viewer/ui/side_panel.h"

#include "viewer/ui/plots.h"
#include "viewer/ui/widgets.h"

namespace flockd::viewer {
namespace {

// Measuring more agents than this holds up the run long enough to see.
constexpr uint64_t kMostMeasuredUnasked = 250'000;

bool beginSection(const char* title, bool open) {
  ImGui::Separator();
  return ImGui::TreeNodeEx(title, ImGuiTreeNodeFlags_NoTreePushOnOpen |
                                      ImGuiTreeNodeFlags_SpanAvailWidth |
                                      (open ? ImGuiTreeNodeFlags_DefaultOpen : 0));
}

void showScenarioChoice(Session& session) {
  const WatchedRun& watched = session.watched;
  const DaemonDescription::Entry* current = nullptr;
  for (const DaemonDescription::Entry& scenario : watched.catalogue.scenarios) {
    if (!scenario.meaning.empty() && scenario.meaning == watched.scene.description)
      current = &scenario;
  }
  ImGui::BeginDisabled(!session.remote());
  ImGui::SetNextItemWidth(-1);
  if (ImGui::BeginCombo("##scenario", current ? current->name.c_str() : "Choose a scenario",
                        ImGuiComboFlags_HeightLargest)) {
    for (const DaemonDescription::Entry& scenario : watched.catalogue.scenarios) {
      if (ImGui::Selectable(scenario.name.c_str()) && session.remote()) {
        session.remote()->loadScenario(scenario.name);
      }
      showTooltip(scenario.meaning);
    }
    ImGui::EndCombo();
  }
  ImGui::EndDisabled();
}

void showSpeciesChoice(Session& session) {
  const std::vector<SceneSpecies>& all = session.watched.scene.species;
  if (all.size() < 2) return;
  const float right_edge = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
  for (size_t index = 0; index < all.size(); ++index) {
    const std::string label = "● " + all[index].name;
    const float width = ImGui::CalcTextSize(label.c_str()).x + em(1.6F);
    if (index > 0 && ImGui::GetItemRectMax().x + width < right_edge) ImGui::SameLine();
    ImGui::PushID(static_cast<int>(index));
    ImGui::PushStyleColor(ImGuiCol_Text, packed(mix(all[index].color, palette::kText, 0.15F)));
    if (showToggle(label.c_str(), &all[index] == &session.chosenSpecies())) session.species = index;
    ImGui::PopStyleColor();
    ImGui::PopID();
  }
}

void showLook(Session& session) {
  DisplayOptions& look = session.look;
  showRowLabel("colour by", "C goes to the next");
  const std::vector<std::string> names = coloringNames(session.watched.frame.get());
  const auto chosen = static_cast<size_t>(look.coloring);
  if (ImGui::BeginCombo("##coloring", names[chosen < names.size() ? chosen : 0].c_str())) {
    for (size_t index = 0; index < names.size(); ++index) {
      const std::string label = names[index] + "##" + std::to_string(index);
      if (ImGui::Selectable(label.c_str())) look.coloring = Coloring(index);
    }
    ImGui::EndCombo();
  }
  const float width = (ImGui::GetContentRegionAvail().x - 3 * ImGui::GetStyle().ItemSpacing.x) / 4;
  for (const auto& [label, on] :
       {std::pair{"trails", &look.trails},
        {"arrows", &look.arrows},
        {"grid", &look.grid},
        session.camera.hasDepth() ? std::pair{"orbit", &look.turntable}
                                  : std::pair{"density", &look.density}}) {
    if (on != &look.trails) ImGui::SameLine();
    if (showToggle(label, *on, width)) *on = !*on;
  }
}

// The controls are greyed out for a viewer that may only watch.
void showControls(Session& session, const char* title, bool open, auto show) {
  if (session.player || !beginSection(title, open)) return;
  ImGui::BeginDisabled(!session.remote());
  ImGui::PushID(title);
  show();
  ImGui::PopID();
  ImGui::EndDisabled();
}

}  // namespace

void SidePanel::show(Session& session, const Viewport& place) {
  beginPane("side", place);
  const WatchedRun& watched = session.watched;
  const Scene& scene = watched.scene;
  if (!session.player) showScenarioChoice(session);
  if (!scene.description.empty()) showWrappedText(scene.description);
  if (!scene.view.note.empty() && !session.player) showWrappedText(scene.view.note, palette::kText);
  showSpeciesChoice(session);

  ImGui::PushID(
      static_cast<int>(watched.scenario_number));  // each starts with its own sections open
  const bool names_sliders = !scene.view.sliders.empty();
  if (names_sliders) showControls(session, "Try", true, [&] { controls_.showNamed(session); });
  if (!scene.variables.empty())
    showControls(session, "Variables", !names_sliders, [&] { controls_.showVariables(session); });
  showControls(session, "Flock", !names_sliders, [&] { controls_.showOfSpecies(session, true); });
  showControls(session, "More of the flock", false,
               [&] { controls_.showOfSpecies(session, false); });
  showControls(session, "World", false, [&] { controls_.showOfWorld(session); });
  if (!session.player && showToggle("Formula…", session.look.formulas, -1))
    session.look.formulas = !session.look.formulas;
  if (beginSection("Look", names_sliders || session.player)) showLook(session);
  const bool is_large = watched.frame && watched.frame->count > kMostMeasuredUnasked;
  session.plots_open = !session.player && watched.isReady() &&
                       beginSection(is_large ? "Plots##large" : "Plots", !is_large);
  if (session.plots_open) showPlots(session);
  ImGui::PopID();
  ImGui::End();
}

}  // namespace flockd::viewer
