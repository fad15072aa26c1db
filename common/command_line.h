#pragma once

#include <CLI/CLI.hpp>

#include <cmath>
#include <optional>

// What the main files of flockd, flockctl and flockview share.
namespace flockd {

// CLI::Range lets NaN through.
inline CLI::Validator between(double low, double high) {
  const auto check = [=](const std::string& text) {
    const double value = std::strtod(text.c_str(), nullptr);
    std::ostringstream complaint;
    if (!(value >= low && value <= high)) complaint << "it must be from " << low << " to " << high;
    return complaint.str();
  };
  return {check, ""};
}

// Gives an exit status if the program should go no further: after --help, or bad usage.
inline std::optional<int> parseArguments(CLI::App& app, int argc, char** argv) {
  app.set_version_flag("--version", app.get_name() + " " FLOCKD_VERSION);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return std::nullopt;
}

}  // namespace flockd
