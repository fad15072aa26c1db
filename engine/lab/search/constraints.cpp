#include "engine/lab/search/constraints.h"

#include <fmt/core.h>

#include "common/error.h"
#include "common/language/syntax.h"

namespace flockd {
namespace {

using optimize::Constraint;

// The comparisons and logical operators outside all brackets, from left to right.
std::vector<std::string_view> outerSigns(std::string_view text) {
  std::vector<std::string_view> signs;
  for (const language::Token& token : language::parse(text)) {
    const bool is_sign = token.kind == language::Token::Kind::kCompare || token.text == "&&" ||
                         token.text == "||" || token.text == "?";
    if (!is_sign) continue;
    const std::string_view before(text.data(), token.text.data());
    if (std::ranges::count(before, '(') == std::ranges::count(before, ')'))
      signs.push_back(token.text);
  }
  std::ranges::sort(signs, {}, [](std::string_view sign) { return sign.data(); });
  return signs;
}

// Of a text that is one pair of brackets, with what they hold.
std::optional<std::string_view> insideBrackets(std::string_view text) {
  const size_t first = text.find_first_not_of(' '), last = text.find_last_not_of(' ');
  int depth = 0;
  for (size_t at = first; at < last; ++at) {
    depth += (text[at] == '(') - (text[at] == ')');
    if (depth == 0) return std::nullopt;
  }
  return depth == 1 ? std::optional(text.substr(first + 1, last - first - 1)) : std::nullopt;
}

Constraint compared(Constraint::Side left, std::string_view sign, Constraint::Side right) {
  if (sign[0] == '>') std::swap(left, right);
  const Constraint::Relation relation = sign == "=="       ? Constraint::kEqual
                                        : sign == "!="     ? Constraint::kUnequal
                                        : sign.size() == 1 ? Constraint::kBelow
                                                           : Constraint::kAtMost;
  return {std::move(left), relation, std::move(right)};
}

using SideMaker = std::function<Constraint::Side(std::string_view)>;

void addConstraints(std::string_view text, const SideMaker& side, std::vector<Constraint>& all) {
  const std::vector<std::string_view> signs = outerSigns(text);
  const auto has = [&](std::string_view sign) { return std::ranges::count(signs, sign) > 0; };
  const char* const end = text.data() + text.size();
  if (has("||") || has("?")) return all.push_back({side(text), Constraint::kUnequal});
  if (has("&&")) {
    const char* from = text.data();
    for (const std::string_view sign : signs) {
      if (sign != "&&") continue;
      addConstraints({from, sign.data()}, side, all);
      from = sign.data() + sign.size();
    }
    return addConstraints({from, end}, side, all);
  }
  if (signs.empty()) {
    if (const auto inner = insideBrackets(text)) return addConstraints(*inner, side, all);
    throw InputError(
        "bad_formula",
        fmt::format("the constraint '{}' must compare, as in 'x + y <= 1' or 'x * y == 2'",
                    excerpt(text)));
  }
  for (size_t k = 0; k < signs.size(); ++k) {
    const auto after = [&](size_t sign) { return signs[sign].data() + signs[sign].size(); };
    const std::string_view left(k == 0 ? text.data() : after(k - 1), signs[k].data());
    const std::string_view right(after(k), k + 1 == signs.size() ? end : signs[k + 1].data());
    all.push_back(compared(side(left), signs[k], side(right)));
    // An equality expects a plain 0 on its right.
    if (signs[k] == "==" && left.find_first_not_of(" 0.") == std::string_view::npos)
      std::swap(all.back().left, all.back().right);
  }
}

}  // namespace

std::vector<Constraint> parseConstraints(const std::vector<std::string>& texts,
                                         const std::vector<std::string>& names, Formula::Math math,
                                         const language::Arrays* arrays) {
  const auto side = [&](std::string_view text) -> Constraint::Side {
    return [formula = Formula(std::string(text), names, math, arrays)](auto values) mutable {
      return formula.evaluate(values);
    };
  };
  std::vector<Constraint> all;
  for (const std::string& text : texts) addConstraints(text, side, all);
  return all;
}

}  // namespace flockd
