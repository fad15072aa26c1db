#include "protocol/scenario_file.h"

#include <algorithm>

#include "common/error.h"
#include "common/files.h"
#include "common/json.h"

namespace flockd {
namespace {

constexpr size_t kLargestSentFile = 16 << 20;

// JSON holds only valid UTF-8, and a message has room for only so many binary parts.
Json textOrBinary(const std::string& bytes) {
  if (std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 128; })) return bytes;
  return Json::binary({bytes.begin(), bytes.end()});
}

// A file is named by a member `file`, or by a species' `network`.
void addNamedFiles(const Json& value, const std::filesystem::path& folder, Json& command) {
  if (!value.is_structured()) return;
  for (const auto& [name, member] : value.items()) {
    if ((name == "file" || name == "network") && member.is_string()) {
      const std::string file = member;
      command["files"][file] = textOrBinary(readFile(folder / file, kLargestSentFile));
    } else if (name != "variables" && name != "formula" && name != "network") {
      addNamedFiles(member, folder, command);
    }
  }
}

}  // namespace

Json commandToLoad(const std::filesystem::path& path) {
  const std::string text = readFile(path, kLargestSentFile);
  try {
    Json command{{"cmd", "load_scenario"}, {"scenario", parseJson(text)}};
    if (!command["scenario"].is_object())
      throw InputError("bad_value", "a scenario must be a JSON object");
    addNamedFiles(Json(command["scenario"]), path.parent_path(), command);
    return command;
  } catch (const InputError& error) {
    throw error.within(path.string());
  }
}

}  // namespace flockd
