#include "viewer/ui/formula_editor.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

#include "viewer/ui/widgets.h"

namespace flockd::viewer {
namespace {

constexpr std::array<const char*, 2> kResultKeys{"formula.acceleration", "formula.velocity"};

constexpr const char* kFormulaHelp =
    "Terms see a neighbour's offset o, distance d and velocity vj. All see p, v, t and the "
    "species' keys, and can call unit, length, dot, limit, steer, vec, sin, exp, normal and more.";

// Reynolds' three rules, to start from.
std::vector<FormulaRow> firstFormulas() {
  return {{"formula.sums", "away", "d < separation_radius ? -o / d^2 : 0"},
          {"formula.sums", "heading", "vj"},
          {"formula.sums", "centre", "o"},
          {kResultKeys[0], "", "1.5 * steer(away) + steer(heading) + steer(centre)"}};
}

const char* wordFor(const std::string& key) { return key.c_str() + key.find('.') + 1; }

void showKeyChoice(std::string& key, std::span<const char* const> keys) {
  if (!ImGui::BeginCombo("##key", wordFor(key))) return;
  for (const std::string one : keys) {
    if (ImGui::Selectable(wordFor(one))) key = one;
  }
  ImGui::EndCombo();
}

}  // namespace

void FormulaEditor::readFrom(const Scene& scene, const SceneSpecies& species) {
  const auto rows_under = [&](const std::string& key) {
    const std::string prefix = "species." + species.name + "." + key;
    for (auto at = scene.settings.lower_bound(prefix);
         at != scene.settings.end() && at->first.starts_with(prefix); ++at) {
      const std::string name = at->first.substr(std::min(at->first.size(), prefix.size() + 1));
      if (const auto* text = std::get_if<std::string>(&at->second))
        rows_.push_back({key, name, *text});
    }
  };
  rows_.clear();
  std::ranges::for_each(kTermKeys, rows_under);
  std::ranges::for_each(kResultKeys, rows_under);
  if (rows_.empty() || rows_.back().isTerm()) rows_ = firstFormulas();
  rows_under("force");
  if (rows_.back().key != "force") rows_.push_back({"force"});
  is_edited_ = false;
}

// Returns true if the user has pressed Enter in it.
bool FormulaEditor::showRow(FormulaRow& row, float name_width) {
  constexpr ImGuiInputTextFlags kFlags = ImGuiInputTextFlags_EnterReturnsTrue;
  const FormulaRow before = row;
  bool applies = false;
  ImGui::SetNextItemWidth(row.isTerm() ? em(6) : name_width - em(1.4F));
  if (row.isTerm()) {
    showKeyChoice(row.key, kTermKeys);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(name_width - em(7.8F));
    applies = ImGui::InputTextWithHint("##name", "name", &row.name, kFlags);
  } else if (row.key == "force") {
    ImGui::AlignTextToFramePadding();
    showText("extra force", palette::kQuietText);
  } else {
    showKeyChoice(row.key, kResultKeys);
  }
  ImGui::SameLine(name_width);
  ImGui::SetNextItemWidth(-1);
  applies |= ImGui::InputTextWithHint("##text", "none", &row.text, kFlags);
  is_edited_ |= row != before;
  return applies;
}

// If the error is this row's, it shows with a mark below the character that it names.
bool FormulaEditor::showError(const FormulaRow& row, float indent) const {
  constexpr std::string_view kPlace = ", at character ";
  const std::string key = row.key + (row.isTerm() ? "." + row.name : "") + ": ";
  const size_t at = error_->find(key), place = error_->rfind(kPlace);
  if (at == std::string::npos) return false;
  std::string message = error_->substr(at + key.size());
  if (place != std::string::npos) {
    const size_t character = std::strtoull(error_->c_str() + place + kPlace.size(), nullptr, 10);
    const float before = ImGui::CalcTextSize(row.text.substr(0, character - 1).c_str()).x;
    const ImVec2 corner = ImGui::GetItemRectMin();
    const float left = corner.x + ImGui::GetStyle().FramePadding.x + before,
                low = ImGui::GetItemRectMax().y;
    ImGui::GetWindowDrawList()->AddRectFilled({left, low - em(0.2F)}, {left + em(0.7F), low},
                                              packed(palette::kAmber));
    message = error_->substr(place + 2);
  }
  ImGui::SetCursorPosX(indent);
  showWrappedText(message, palette::kAmber);
  return true;
}

void FormulaEditor::apply(Session& session, std::span<const FormulaRow> rows) {
  if (!session.remote()) return;
  error_->clear();
  is_edited_ = false;
  session.remote()->setFormulas(species_, rows,
                                [error = error_](const std::string& message) { *error = message; });
}

// Enter in the field of the further force leaves a built-in law as it is.
void FormulaEditor::showRows(Session& session) {
  const float name_width = em(13.5F);
  bool has_shown_error = false;
  for (FormulaRow& row : rows_) {
    ImGui::PushID(static_cast<int>(&row - rows_.data()));
    const bool is_alone = row.key == "force" && session.chosenSpecies().law != "formula";
    if (showRow(row, name_width)) apply(session, is_alone ? std::span(&row, 1) : std::span(rows_));
    has_shown_error = has_shown_error || showError(row, name_width);
    ImGui::PopID();
  }
  if (!has_shown_error && !error_->empty()) showWrappedText(*error_, palette::kAmber);
}

void FormulaEditor::show(Session& session) {
  const WatchedRun& watched = session.watched;
  if (!session.look.formulas || !watched.isReady()) return;
  const SceneSpecies& species = session.chosenSpecies();
  if (std::exchange(species_, species.name) != species.name ||
      scenario_number_ != watched.scenario_number) {
    scenario_number_ = watched.scenario_number;
    error_->clear();
    readFrom(watched.scene, species);
  }
  if (std::exchange(scene_version_, watched.scene_version) != watched.scene_version &&
      !is_edited_ && error_->empty())
    readFrom(watched.scene, species);

  const Viewport& stage = session.camera.viewport();
  const float width = std::min(em(46), stage.size().x - em(1));
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, stage.size().y - em(1)});
  beginCard("formulas", stage.min + Pixel{em(0.5F), em(0.5F)}, {0, 0});
  showRows(session);
  if (ImGui::Button(species.law == "formula" ? "Apply" : "Use as the law")) apply(session, rows_);
  ImGui::SameLine();
  if (ImGui::Button("Add a term")) rows_.insert(rows_.end() - 2, {kTermKeys[0]});
  showTooltip("To remove a term, leave its formula empty");
  ImGui::SameLine();
  if (ImGui::Button("Close")) session.look.formulas = false;
  showWrappedText(kFormulaHelp);
  ImGui::End();
}

}  // namespace flockd::viewer
