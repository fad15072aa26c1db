#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "common/json_fwd.h"

namespace flockd {

// A name with no dashes is a positional argument. A bool is a flag, and a vector may be repeated.
// What the target holds beforehand is the default, which --help shows.
struct Option {
  using Target =
      std::variant<bool*, int*, uint64_t*, double*, std::string*, std::optional<uint64_t>*,
                   std::optional<double>*, std::vector<std::string>*>;

  std::string name;
  std::string value_name;  // as in "--steps N"
  std::string help;
  Target target;
  bool required = false;

  // Stores what the user typed. Whole numbers may not be negative. Throws InputError.
  void take(const std::string& text) const;

  // Empty if the default says nothing.
  std::string defaultText() const;
};

struct Subcommand {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<Option> options;

  // Owns the options' targets. Gives the object to print, to which flocklab adds the versions, or
  // null to print nothing. With "interrupted": true in it, the exit status is 1.
  std::function<Json()> run;

  // Under mpirun.
  enum { kOnFirstRank, kOnAllRanks } ranks = kOnFirstRank;

  // After run(), prints a member of the object that is too large to hold, as "name":value.
  std::function<void(std::FILE*)> print_large_member{};

  // After run(), gives the members that a table has in place of that one.
  std::function<Json()> large_member_in_brief{};
};

// Each is defined in the file of its name in commands/.
Subcommand runSubcommand();
Subcommand benchSubcommand();
Subcommand replaySubcommand();
Subcommand sweepSubcommand();
Subcommand divergeSubcommand();
Subcommand measureSubcommand();
Subcommand optimizeSubcommand();
Subcommand tuneSubcommand();
Subcommand trainSubcommand();
Subcommand exportSubcommand();

std::vector<Subcommand> allSubcommands();

// Runs a subcommand, prints its result, and gives the exit status.
int execute(const Subcommand& subcommand, bool wants_json);

}  // namespace flockd
