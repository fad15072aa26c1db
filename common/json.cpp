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
  using json_sax_dom_parser::json_sax_dom_parser;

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
    if (keys_.size() == kMaxJsonDepth) {
      throw InputError("limit", fmt::format("JSON may nest at most {} deep", kMaxJsonDepth));
    }
    keys_.emplace_back();
    return true;
  }

  bool leave() {
    keys_.pop_back();
    return true;
  }

  std::vector<std::set<std::string>> keys_;
};

}  // namespace

Json parseJson(std::string_view text) {
  Json value;
  GuardedBuilder builder(value);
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
