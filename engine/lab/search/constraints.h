#pragma once

#include <string>
#include <vector>

#include "common/formula.h"
#include "engine/optimize/constraint.h"

namespace flockd {

// What --subject-to asks for. Each comparison of a chain such as "0 < x <= y", or between &&, is a
// constraint with two formulas, because a search needs to know how far a point is from meeting it.
// A condition with || or ?: is only true or false. Throws InputError.
std::vector<optimize::Constraint> parseConstraints(const std::vector<std::string>& texts,
                                                   const std::vector<std::string>& names,
                                                   Formula::Math math = Formula::Math::kLibrary,
                                                   const language::Arrays* arrays = nullptr);

}  // namespace flockd
