#pragma once

#include <cstdint>
#include <string>

// Numbers for people to read.
namespace flockd::viewer {

double roundedToDigits(double value, int digits);

// The greatest of 1, 2, 5, 10, 20 and so on, or of their tenths, that is no more than `value`.
double roundLength(double value);

// To three digits, or whole with commas if it is large. NaN is a dash.
std::string figureText(double value);

// With a comma between thousands.
std::string groupedDigits(uint64_t number);

}  // namespace flockd::viewer
