#include "viewer/ui/file_dialog.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "common/error.h"
#include "common/files.h"
#include "viewer/output/output_file.h"
#include "viewer/ui/widgets.h"

namespace flockd::viewer {
namespace fs = std::filesystem;

void FileDialog::enter(const fs::path& folder) {
  std::error_code failure;
  folder_ = fs::weakly_canonical(folder, failure);
  entries_ = {{false, ".."}};
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, failure)) {
    std::error_code ignored;
    const std::string name = entry.path().filename();
    const bool is_file = !entry.is_directory(ignored);
    if (!name.starts_with('.') && (!is_file || extensionOf(name) == ".json"))
      entries_.push_back({is_file, name});
  }
  std::ranges::sort(entries_.begin() + 1, entries_.end(), {},
                    [](const Entry& entry) { return std::tie(entry.is_file, entry.name); });
  error_ = failure ? failure.message() : "";
}

// Returns true for a double click on a file.
bool FileDialog::showEntries() {
  std::optional<Entry> clicked;
  ImGui::BeginChild("entries", {em(26), em(14)}, true);
  ImGuiListClipper rows;
  for (rows.Begin(static_cast<int>(entries_.size())); rows.Step();) {
    for (int row = rows.DisplayStart; row < rows.DisplayEnd; ++row) {
      const Entry& entry = entries_[row];
      ImGui::PushID(row);
      if (ImGui::Selectable("", false, ImGuiSelectableFlags_AllowDoubleClick)) clicked = entry;
      ImGui::PopID();
      ImGui::SameLine();
      showText(entry.is_file ? entry.name : entry.name + "/", !entry.is_file ? palette::kQuietText
                                                              : entry.name == name_
                                                                  ? palette::kBlue
                                                                  : palette::kText);
    }
  }
  ImGui::EndChild();
  const bool is_double = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
  if (clicked && clicked->is_file) name_ = clicked->name;
  if (clicked && !clicked->is_file && !is_double) enter(folder_ / clicked->name);
  return clicked && clicked->is_file && is_double;
}

// Returns true if the dialog is done. Throws if the file cannot be read or written.
bool FileDialog::accept(Session& session) {
  fs::path path = folder_ / name_;
  if (is_directory(path)) {
    enter(path);
    name_.clear();
    return false;
  }
  if (!saves_) {
    if (session.remote()) session.remote()->loadFile(path);
    return true;
  }
  if (extensionOf(path) != ".json") path += ".json";
  checkOutputs({{path}});
  if (exists(path) && std::exchange(to_replace_, path) != path)
    throw InputError("file_exists",
                     path.filename().string() + " exists. Save again to replace it.");
  writeFile(path, session.watched.scene.file_text);
  session.watched.notices.tell("saved " + path.string());
  return true;
}

void FileDialog::show(Session& session) {
  if (const auto wanted = std::exchange(session.wanted_dialog, {});
      wanted && session.watched.isReady()) {
    saves_ = wanted == FileAction::kSave;
    enter(folder_.empty() ? "." : folder_);
    if (saves_ && name_.empty()) name_ = unusedFileName(".json");
    to_replace_.clear();
    ImGui::OpenPopup("file");
  }
  ImGui::SetNextWindowPos(toImGui(session.camera.viewport().center()), ImGuiCond_Always,
                          {0.5F, 0.5F});
  if (!ImGui::BeginPopupModal("file", nullptr, kFixedWindow | ImGuiWindowFlags_AlwaysAutoResize))
    return;
  showText(saves_ ? "Save the scenario in" : "Open a scenario from");
  showWrappedText(folder_.string(), palette::kQuietText, em(26));
  bool accepts = showEntries();
  ImGui::SetNextItemWidth(em(15.2F));
  accepts |= ImGui::InputTextWithHint(
      "##name", "name or path", &name_,
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  ImGui::SameLine();
  accepts |= ImGui::Button(saves_ ? "Save" : "Open", {em(5), 0});
  ImGui::SameLine();
  if (ImGui::Button("Cancel", {em(5), 0})) ImGui::CloseCurrentPopup();
  try {
    if (accepts && !name_.empty() && accept(session)) ImGui::CloseCurrentPopup();
  } catch (const std::exception& error) {
    error_ = error.what();
  }
  showWrappedText(error_, palette::kAmber, em(26));
  ImGui::EndPopup();
}

}  // namespace flockd::viewer
