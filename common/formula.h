#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "common/language/instruction.h"

namespace flockd {
namespace language {
struct Arrays;
}

// A user's formula, such as "clusters > 1 && mean_neighbors < 4": arithmetic, ^, comparisons
// (giving 1 or 0), && and ||, a ? b : c, the usual functions, and pi. A chain of comparisons
// holds if each link does: "0 < x <= 1" is "0 < x && x <= 1".
// One thread at a time may use a formula, so give each thread a copy.
class Formula {
 public:
  enum class Math {
    kLibrary,
    kSameBits  // sin, cos, exp and log come from exact_math.h, for formulas that steer a run
  };

  // A name may hold letters, digits, '_' and '.'. Throws InputError for broken text, or for a name
  // that is not among the variables or the arrays.
  Formula(std::string text, const std::vector<std::string>& variables, Math math = Math::kLibrary,
          const language::Arrays* arrays = nullptr);

  // The variables that a text mentions, in alphabetical order. Throws InputError for broken text.
  static std::vector<std::string> namesIn(const std::string& text);

  // Whether a text has such a chain, which model 1 read as "(0 < x) <= 1". False for broken text.
  static bool chainsComparisons(const std::string& text);

  // Takes one value for each variable, in their order. The result may be NaN or infinite.
  double evaluate(std::span<const double> values);

  const std::string& text() const { return text_; }

  // The indices of the variables that the text mentions.
  const std::vector<size_t>& used() const { return used_; }

 private:
  std::string text_;
  Math math_;
  std::vector<size_t> used_;
  std::vector<language::Instruction> code_;
  std::vector<std::function<double(std::span<const double>, double, double)>> lookups_;
  std::vector<double> registers_;  // the variables in use come first
  size_t result_;
};

}  // namespace flockd
