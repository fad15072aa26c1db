#include "common/language/syntax.h"

#include <fmt/core.h>
#include <tao/pegtl.hpp>

#include <algorithm>
#include <charconv>

namespace flockd::language {
namespace {

namespace peg = tao::pegtl;
using peg::one;
using peg::opt;
using peg::seq;
using peg::sor;
using peg::star;
using Kind = Token::Kind;

// No rule gives back what it has matched once it has made a token, so tokens are never withdrawn.
struct Reading {
  [[noreturn]] void refuse(const char* at, const std::string& why,
                           const char* code = "bad_formula") const {
    const std::string_view rest = text.substr(at - text.data());
    // As in a formula that was copied from a paper.
    const bool is_typeset = !rest.empty() && (rest[0] & 0x80) != 0;
    throw errorAt(
        {code, is_typeset ? "this character is not plain ASCII; type - * ^ and a to z" : why}, text,
        rest);
  }

  std::string_view text;
  std::vector<Token> tokens = {};
  std::vector<Token> waiting = {};  // operators and calls whose operands are being read
  std::vector<size_t> links = {};   // of each chain of comparisons that is being read
  size_t depth = 0;
};

struct Gap : star<peg::space> {};
template <class Rule>
struct Word : seq<Rule, Gap> {};

// These match nothing, and only act.
struct Enter : peg::success {};
struct Leave : peg::success {};
struct Apply : peg::success {};
struct CountOperand : peg::success {};
struct BeginChain : peg::success {};
struct EndLink : peg::success {};
struct EndChain : peg::success {};
struct NoValue : peg::success {};
struct NoOperator : peg::success {};

template <class Rule>
struct Nested : seq<Enter, Rule, Leave> {};
template <size_t kOperands, class Sign>
struct Operator : Sign {};
template <class Sign, class Operand>
struct Infix : seq<Word<Operator<2, Sign>>, Operand, Apply> {};
template <class Sign, class Operand>
struct FromTheLeft : seq<Operand, star<Infix<Sign, Operand>>> {};
template <char kSign>
struct Closing : sor<Word<one<kSign>>, NoOperator> {};

struct Expression;
struct Signed;
struct Digits : peg::plus<peg::digit> {};
struct Number : seq<sor<seq<Digits, opt<one<'.'>, opt<Digits>>>, seq<one<'.'>, Digits>>,
                    opt<one<'e', 'E'>, opt<one<'+', '-'>>, Digits>> {};
struct Identifier : seq<peg::identifier_first, star<sor<peg::identifier_other, one<'.'>>>> {};
struct Name : Identifier {};
struct Argument : seq<Nested<Expression>, CountOperand> {};
struct Call
    : seq<peg::at<Word<Identifier>, one<'('>>, Word<Operator<0, Identifier>>, Word<one<'('>>,
          sor<peg::at<one<')'>>, peg::list<Argument, Word<one<','>>>>, Closing<')'>, Apply> {};
struct Bracket : seq<Word<one<'('>>, Nested<Expression>, Closing<')'>> {};
struct Member : seq<one<'.'>, peg::identifier> {};
struct Atom : sor<Word<Number>, seq<sor<Call, Bracket>, opt<Word<Member>>>, Word<Name>, NoValue> {};
struct Power : seq<Atom, opt<Infix<one<'^'>, Nested<Signed>>>> {};
struct Signed : sor<seq<Word<Operator<1, one<'-', '+', '!'>>>, Nested<Signed>, Apply>, Power> {};
struct Product : FromTheLeft<one<'*', '/'>, Signed> {};
struct Sum : FromTheLeft<one<'+', '-'>, Product> {};
struct Relation : sor<seq<one<'<', '>', '=', '!'>, one<'='>>, one<'<', '>'>> {};
struct Chain : seq<Sum, BeginChain, star<Word<Operator<2, Relation>>, Sum, EndLink>, EndChain> {};
struct Both : FromTheLeft<peg::two<'&'>, Chain> {};
struct Either : FromTheLeft<peg::two<'|'>, Both> {};
struct Expression : seq<Either, opt<Word<Operator<3, one<'?'>>>, Nested<Expression>, Closing<':'>,
                                    Nested<Expression>, Apply>> {};
struct Whole : seq<Gap, Expression, sor<peg::eof, NoOperator>> {};

// Why no operator follows, where one or a closing sign must.
std::string lackOfOperator(std::string_view rest, const Reading& reading) {
  const bool lacks_colon = !reading.waiting.empty() && reading.waiting.back().text == "?";
  if (rest.starts_with('=')) return "to compare, write == and not =";
  if (rest.starts_with(',')) return "a comma stands outside a function; decimals take a point";
  if (rest.starts_with('&') || rest.starts_with("and ")) return "for 'and', write &&";
  if (rest.starts_with('|') || rest.starts_with("or ")) return "for 'or', write ||";
  if (!rest.empty() && !rest.starts_with(')'))
    return fmt::format("an operator such as * is missing before '{}'", excerpt(rest));
  if (lacks_colon) return "a ? needs a : and a second value";
  return rest.empty() ? "a closing parenthesis is missing" : "this parenthesis was never opened";
}

template <class Rule>
struct Action : peg::nothing<Rule> {};

template <size_t kOperands, class Sign>
struct Action<Operator<kOperands, Sign>> {
  static void apply(const auto& input, Reading& reading) {
    reading.waiting.push_back({Kind::kCall, input.string_view(), kOperands});
  }
};

template <auto kAct>
struct Acts {
  static void apply(const auto& input, Reading& reading) { kAct(input.string_view(), reading); }
};

void readNumber(std::string_view digits, Reading& reading) {
  Token token{Kind::kNumber, digits};
  if (std::from_chars(digits.begin(), digits.end(), token.number).ec != std::errc())
    reading.refuse(digits.data(), "this number is out of range");
  reading.tokens.push_back(token);
}

template <Kind kKind>
void addToken(std::string_view text, Reading& reading) {
  reading.tokens.push_back({kKind, text});
}

void enter(std::string_view at, Reading& reading) {
  if (++reading.depth <= kDeepestNesting) return;
  reading.refuse(at.data(), fmt::format("it may nest at most {} deep", kDeepestNesting), "limit");
}
void leave(std::string_view /*at*/, Reading& reading) { --reading.depth; }
void countOperand(std::string_view /*at*/, Reading& reading) { ++reading.waiting.back().count; }
void beginChain(std::string_view /*at*/, Reading& reading) { reading.links.push_back(0); }

void applyWaiting(std::string_view /*at*/, Reading& reading) {
  reading.tokens.push_back(reading.waiting.back());
  reading.waiting.pop_back();
}

void endLink(std::string_view /*at*/, Reading& reading) {
  reading.tokens.push_back({Kind::kCompare, reading.waiting.back().text, reading.links.back()++});
  reading.waiting.pop_back();
}

void endChain(std::string_view at, Reading& reading) {
  if (reading.links.back() > 0) reading.tokens.push_back({Kind::kEndComparisons, at});
  reading.links.pop_back();
}

void refuseForValue(std::string_view at, Reading& reading) {
  const std::string_view rest(at.data(), reading.text.end());
  reading.refuse(at.data(), rest.empty() ? "a value is missing at the end"
                            : rest.starts_with('*')
                                ? "a value is missing; for a power, write ^"
                                : fmt::format("a value is missing before '{}'", excerpt(rest)));
}

void refuseForOperator(std::string_view at, Reading& reading) {
  reading.refuse(at.data(), lackOfOperator({at.data(), reading.text.end()}, reading));
}

// clang-format off
template <> struct Action<Number> : Acts<readNumber> {};
template <> struct Action<Name> : Acts<addToken<Kind::kName>> {};
template <> struct Action<Member> : Acts<addToken<Kind::kMember>> {};
template <> struct Action<Enter> : Acts<enter> {};
template <> struct Action<Leave> : Acts<leave> {};
template <> struct Action<Apply> : Acts<applyWaiting> {};
template <> struct Action<CountOperand> : Acts<countOperand> {};
template <> struct Action<BeginChain> : Acts<beginChain> {};
template <> struct Action<EndLink> : Acts<endLink> {};
template <> struct Action<EndChain> : Acts<endChain> {};
template <> struct Action<NoValue> : Acts<refuseForValue> {};
template <> struct Action<NoOperator> : Acts<refuseForOperator> {};
// clang-format on

}  // namespace

std::vector<Token> parse(std::string_view text) {
  if (text.size() > kLongestFormula) {
    throw InputError("limit", fmt::format("formula '{}' is too long; the limit is {} characters",
                                          excerpt(text), kLongestFormula));
  }
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos)
    throw InputError("bad_formula", "the formula is empty");
  Reading reading{text};
  peg::memory_input<peg::tracking_mode::lazy, peg::eol::lf, const char*> input(text.data(),
                                                                               text.size(), "");
  peg::parse<Whole, Action>(input, reading);
  return std::move(reading.tokens);
}

InputError errorAt(const InputError& error, std::string_view text, std::string_view part) {
  return error.within(
      fmt::format("formula '{}', at character {}", excerpt(text), part.data() - text.data() + 1));
}

}  // namespace flockd::language
