#include "common/message.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/error.h"
#include "common/json.h"

namespace flockd {
namespace {

constexpr const char* kBinaryMark = "$binary";

void detachInto(Json& value, std::vector<std::vector<uint8_t>>& binaries) {
  if (value.is_binary()) {
    binaries.push_back(std::move(value.get_binary()));
    value = {{kBinaryMark, binaries.size() - 1}};
  } else if (value.is_structured()) {
    for (Json& member : value) detachInto(member, binaries);
  }
}

void attachBinaries(Json& value, std::span<const std::string_view> parts, std::vector<bool>& used) {
  if (value.contains(kBinaryMark)) {
    const Json& mark = value[kBinaryMark];
    const size_t index = mark.is_number_unsigned() ? mark.get<size_t>() : parts.size();
    if (index >= parts.size() || used[index]) {
      throw InputError("bad_message", fmt::format("'{}' must name each of the parts 0 to {} once",
                                                  kBinaryMark, parts.size() - 1));
    }
    used[index] = true;
    const auto* bytes = reinterpret_cast<const uint8_t*>(parts[index].data());
    value = Json::binary(std::vector(bytes, bytes + parts[index].size()));
  } else if (value.is_structured()) {
    for (Json& member : value) attachBinaries(member, parts, used);
  }
}

}  // namespace

std::vector<std::vector<uint8_t>> detachBinaries(Json& value) {
  std::vector<std::vector<uint8_t>> binaries;
  detachInto(value, binaries);
  return binaries;
}

std::vector<std::string> encodeMessage(Json value) {
  const auto binaries = detachBinaries(value);
  std::vector<std::string> parts{toText(value)};
  for (const auto& bytes : binaries) {
    parts.emplace_back(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  }
  return parts;
}

Json decodeMessage(std::span<const std::string_view> parts, int max_depth) {
  Json value = parseJson(parts.empty() ? "" : parts[0], max_depth);
  if (parts.size() == 1) return value;
  std::vector<bool> used(parts.size() - 1);
  attachBinaries(value, parts.subspan(1), used);
  if (std::count(used.begin(), used.end(), false) > 0) {
    throw InputError("bad_message",
                     fmt::format("a part after the JSON needs a {{\"{}\": N}} in it", kBinaryMark));
  }
  return value;
}

Json errorReply(const std::string& code, const std::string& message) {
  return {{"ok", false}, {"error", {{"code", code}, {"message", message}}}};
}

}  // namespace flockd
