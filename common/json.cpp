#include "common/json.h"

#include <fmt/core.h>

#include <set>
#include <vector>

#include "common/assignment.h"
#include "common/error.h"

template class nlohmann::basic_json<>;

namespace flockd {
namespace {

// The library's own tree builder, refusing what would overflow the stack or lose a value.
class GuardedBuilder : public nlohmann::detail::json_sax_dom_parser<Json> {
 public:
  GuardedBuilder(Json& value, size_t max_depth)
      : json_sax_dom_parser(value), max_depth_(max_depth) {}

  // NOLINTBEGIN(readability-identifier-naming): the parser fixes these names
  bool start_object(size_t size) { return enter() && json_sax_dom_parser::start_object(size); }
  bool start_array(size_t size) { return enter() && json_sax_dom_parser::start_array(size); }
  bool end_object() { return leave() && json_sax_dom_parser::end_object(); }
  bool end_array() { return leave() && json_sax_dom_parser::end_array(); }
  // NOLINTEND(readability-identifier-naming)

  bool key(std::string& name) {
    if (!keys_.back().insert(name).second) {
      throw InputError("bad_json", fmt::format("the key '{}' is given twice", excerpt(name)));
    }
    return json_sax_dom_parser::key(name);
  }

 private:
  bool enter() {
    if (keys_.size() == max_depth_) {
      throw InputError("limit", fmt::format("JSON may nest at most {} deep", max_depth_));
    }
    keys_.emplace_back();
    return true;
  }

  bool leave() {
    keys_.pop_back();
    return true;
  }

  size_t max_depth_;
  std::vector<std::set<std::string>> keys_;
};

}  // namespace

Json parseJson(std::string_view text, int max_depth) {
  Json value;
  GuardedBuilder builder(value, max_depth);
  try {
    Json::sax_parse(text, &builder, Json::input_format_t::json, /*strict=*/true,
                    /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    throw InputError("bad_json",
                     fmt::format("broken JSON: {}", what.substr(what.find(' ') + 1, 300)));
  }
  return value;
}

uint64_t bytesInMemory(const Json& value) {
  constexpr uint64_t kBlockBytes = 48, kMemberBytes = 80;
  if (value.is_string())
    return sizeof value + kBlockBytes + value.get_ref<const std::string&>().size();
  if (value.is_binary()) return sizeof value * (1 + value.get_binary().size());  // stored as a list
  if (!value.is_structured()) return sizeof value;
  uint64_t bytes = sizeof value + kBlockBytes;
  for (auto member = value.begin(); member != value.end(); ++member)
    bytes += bytesInMemory(*member) + (value.is_object() ? kMemberBytes + member.key().size() : 0);
  return bytes;
}

std::string toText(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json parseValue(std::string_view text) {
  const bool structured = text.starts_with('[') || text.starts_with('{');
  return structured || Json::accept(text) ? parseJson(text) : Json(text);
}

std::pair<std::string, Json> parseAssignment(std::string_view text) {
  const size_t equals = findEquals(text);
  if (equals == std::string_view::npos) {
    throw InputError("usage", fmt::format("'{}' is not of the form KEY=VALUE", excerpt(text)));
  }
  return {std::string(text.substr(0, equals)), parseValue(text.substr(equals + 1))};
}

}  // namespace flockd
