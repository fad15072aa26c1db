#include "viewer/model/numbers.h"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>

namespace flockd::viewer {

double roundedToDigits(double value, int digits) {
  return std::strtod(fmt::format("{:.{}g}", value, digits).c_str(), nullptr);
}

double roundLength(double value) {
  const double decade = std::pow(10, std::floor(std::log10(value)));
  return decade * (value >= 5 * decade ? 5 : value >= 2 * decade ? 2 : 1);
}

std::string figureText(double value) {
  if (std::isnan(value)) return "–";
  return value >= 999.5 && value < 1e15 ? groupedDigits(std::llround(value))
                                        : fmt::format("{:.3g}", value);
}

std::string groupedDigits(uint64_t number) {
  return number < 1000 ? fmt::to_string(number)
                       : fmt::format("{},{:03}", groupedDigits(number / 1000), number % 1000);
}

}  // namespace flockd::viewer
