#include "viewer/ui/parameter_controls.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "viewer/clock.h"
#include "viewer/model/numbers.h"
#include "viewer/ui/widgets.h"

namespace flockd::viewer {
namespace {

constexpr double kEchoSeconds = 0.7;

// A slider over a wider range than this is logarithmic.
constexpr double kWidestLinearRange = 2000;

std::string tooltipOf(const Parameter& parameter, const SceneView& view) {
  return fmt::format("{}{}\n{}", parameter.name,
                     parameter.unit.empty() ? "" : " (" + view.unitText(parameter.unit) + ")",
                     parameter.meaning);
}

bool typeNumber(double& number, const char* format) {
  return ImGui::InputDouble(
      "", &number, 0, 0, format,
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
}

// Ctrl+click opens a box to type in. The slider's own would send each digit as it came.
bool slideNumber(const Parameter& parameter, double& number, const std::string& text) {
  const bool wide = parameter.high - parameter.low > kWidestLinearRange && parameter.low >= 0;
  double slid = number;
  const bool moved = showSlider("", slid, wide && parameter.low == 0 ? 1 : parameter.low,
                                parameter.high, text, wide);
  if (ImGui::IsItemClicked() && ImGui::GetIO().KeyCtrl) ImGui::OpenPopup("typed");
  if (ImGui::BeginPopup("typed")) {
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(em(8));
    const bool typed = typeNumber(number, "%.10g");
    if (typed || ImGui::IsItemDeactivated()) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return typed;
  }
  if (!moved) return false;
  slid = roundedToDigits(slid, 3);
  if (parameter.kind == Parameter::Kind::kInteger) slid = std::round(slid);
  return std::exchange(number, slid) != slid;
}

bool editNumber(const Parameter& parameter, Setting& value) {
  const double* given = std::get_if<double>(&value);
  const std::string* spread = std::get_if<std::string>(&value);  // in words
  double number = given ? *given : parameter.low;
  const std::string text = spread                    ? *spread
                           : !given                  ? "not set"
                           : std::abs(number) < 1000 ? fmt::format("{:.4g}", number)
                                                     : fmt::format("{:.0f}", number);
  const bool changed = parameter.low == parameter.high ? typeNumber(number, given ? "%.15g" : "")
                                                       : slideNumber(parameter, number, text);
  if (changed) value = number;
  return changed;
}

bool editChoice(const Parameter& parameter, Setting& value) {
  const std::string* given = std::get_if<std::string>(&value);
  if (!ImGui::BeginCombo("", given ? given->c_str() : "not set")) return false;
  bool changed = false;
  for (const std::string& choice : parameter.choices) {
    if (!ImGui::Selectable(choice.c_str())) continue;
    value = choice;
    changed = true;
  }
  ImGui::EndCombo();
  return changed;
}

bool editSetting(const Parameter& parameter, Setting& value) {
  if (parameter.kind == Parameter::Kind::kChoice) return editChoice(parameter, value);
  if (parameter.kind != Parameter::Kind::kSwitch) return editNumber(parameter, value);
  bool on = value == Setting(true);
  if (!ImGui::Checkbox("", &on)) return false;
  value = on;
  return true;
}

}  // namespace

void ParameterControls::showOfSpecies(Session& session, bool main) {
  const SceneSpecies& species = session.chosenSpecies();
  for (const Parameter& parameter : session.watched.catalogue.parameters) {
    const bool applies =
        parameter.laws.empty() || std::ranges::count(parameter.laws, species.law) > 0;
    if (!parameter.per_species || parameter.main != main || !applies) continue;
    show(session, parameter, "species." + species.name + "." + parameter.name,
         speciesKey(session.watched.scene, species.name, parameter.name));
  }
}

void ParameterControls::showOfWorld(Session& session) {
  for (const Parameter& parameter : session.watched.catalogue.parameters) {
    if (!parameter.per_species && !parameter.name.starts_with("view."))
      show(session, parameter, parameter.name, parameter.name);
  }
}

void ParameterControls::showVariables(Session& session) {
  for (const std::string& key : session.watched.scene.variables) showVariable(session, key);
}

// A variable declares no range, so its slider runs from 0 to twice the value that it first has.
void ParameterControls::showVariable(Session& session, const std::string& key) {
  const double* value = std::get_if<double>(&session.watched.scene.settings.at(key));
  const double end = value == nullptr || *value == 0 ? 1 : 2 * *value;
  show(session,
       {.name = key.substr(key.find('.') + 1),
        .meaning = "A variable of the scenario. Ctrl+click to type any value.",
        .low = std::min(end, 0.0),
        .high = std::max(end, 0.0)},
       key, key);
}

void ParameterControls::showNamed(Session& session) {
  const Scene& scene = session.watched.scene;
  const std::vector<Parameter>& parameters = session.watched.catalogue.parameters;
  for (const std::string& key : scene.view.sliders) {
    if (std::ranges::count(scene.variables, key) > 0) showVariable(session, key);
    std::string owner;
    for (const SceneSpecies& species : scene.species) {
      if (key.starts_with("species." + species.name + ".")) owner = species.name;
    }
    const std::string name = owner.empty() ? key : key.substr(("species." + owner + ".").size());
    const auto found = std::ranges::find(parameters, name, &Parameter::name);
    if (found == parameters.end()) continue;
    Parameter parameter = *found;
    if (!owner.empty()) parameter.name = owner + " " + labelOf(name);
    show(session, parameter, key, key);
  }
}

// A slider's range suits the value that it first has, be that in pixels or in metres.
const Parameter& ParameterControls::fitted(const Parameter& parameter, const std::string& key,
                                           const Setting& value) {
  const auto [entry, is_new] = fitted_.try_emplace(key, parameter);
  const double* number = std::get_if<double>(&value);
  double& high = entry->second.high;
  if (!is_new || !number || !(*number > parameter.low) || high == parameter.low) {
    return entry->second;
  }
  if (*number > high) high = 2 * *number;
  while (parameter.kind == Parameter::Kind::kNumber && parameter.low == 0 && *number < high / 40) {
    high /= 10;
  }
  return entry->second;
}

void ParameterControls::show(Session& session, const Parameter& parameter,
                             const std::string& shown_key, const std::string& key) {
  const auto& settings = session.watched.scene.settings;
  const auto found = settings.find(shown_key);
  Setting value = found == settings.end() ? Setting() : found->second;
  if (key == edited_key_ && secondsNow() < edited_at_ + kEchoSeconds) value = edited_value_;

  const Scene& scene = session.watched.scene;
  const std::pair scenario{session.watched.scenario_number, scene.speciesAt(0).law};
  if (std::exchange(fitted_to_, scenario) != scenario) fitted_.clear();
  Parameter ranged = fitted(parameter, shown_key, value);
  if (const auto range = scene.view.ranges.find(key); range != scene.view.ranges.end()) {
    ranged.low = range->second[0];
    ranged.high = range->second[1];
  }

  ImGui::PushID(key.c_str());
  showRowLabel(labelOf(parameter.name), tooltipOf(parameter, scene.view));
  const bool changed = editSetting(ranged, value);
  const bool restores = ImGui::IsItemClicked(ImGuiMouseButton_Right);
  ImGui::PopID();
  if (!(changed || restores) || !session.remote()) return;
  restores ? session.remote()->setAsOpened(key) : session.remote()->set(key, value);
  edited_key_ = restores ? "" : key;
  edited_value_ = value;
  edited_at_ = secondsNow();
}

}  // namespace flockd::viewer
