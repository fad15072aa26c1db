#include "common/json.h"

#include <fmt/core.h>

#include <vector>

#include "common/assignment.h"
#include "common/error.h"

template class nlohmann::basic_json<>;

namespace flockd {
namespace {

// Builds a tree from the parser's events, refusing what would overflow the stack or lose a value.
class GuardedBuilder final : public Json::json_sax_t {
 public:
  GuardedBuilder(Json& root, size_t max_depth) : next_(&root), max_depth_(max_depth) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(int64_t value) override { return add(value); }
  bool number_unsigned(uint64_t value) override { return add(value); }
  bool number_float(double value, const std::string& /*text*/) override { return add(value); }
  bool string(std::string& value) override { return add(value); }
  bool binary(Json::binary_t& value) override { return add(value); }
  bool start_object(size_t /*size*/) override { return enter(Json::object()); }
  bool start_array(size_t /*size*/) override { return enter(Json::array()); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(std::string& name) override {
    const auto [member, is_new] = open_.back()->emplace(name, nullptr);
    if (!is_new) {
      throw InputError("bad_json", fmt::format("the key '{}' is given twice", excerpt(name)));
    }
    next_ = &*member;
    return true;
  }

  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string_view what = error.what();
    throw InputError("bad_json",
                     fmt::format("broken JSON: {}", what.substr(what.find(' ') + 1, 300)));
  }

 private:
  bool add(Json value) {
    if (!open_.empty() && open_.back()->is_array()) next_ = &open_.back()->emplace_back();
    *next_ = std::move(value);
    return true;
  }

  bool enter(Json container) {
    if (open_.size() == max_depth_) {
      throw InputError("limit", fmt::format("JSON may nest at most {} deep", max_depth_));
    }
    add(std::move(container));
    open_.push_back(next_);
    return true;
  }

  bool leave() {
    open_.pop_back();
    return true;
  }

  Json* next_;  // where a value goes
  size_t max_depth_;
  std::vector<Json*> open_;  // the objects and arrays around it, from the outermost
};

}  // namespace

Json parseJson(std::string_view text, int max_depth) {
  Json value;
  GuardedBuilder builder(value, max_depth);
  Json::sax_parse(text, &builder, Json::input_format_t::json, /*strict=*/true,
                  /*ignore_comments=*/true);
  return value;
}

const Json& memberOrNull(const Json& object, std::string_view name) {
  static const Json kNull;
  const auto found = object.find(name);
  return found == object.end() ? kNull : *found;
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
