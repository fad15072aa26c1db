#pragma once

#include <cstdio>
#include <string_view>

#include "common/json_fwd.h"

namespace flockd {

constexpr const char* kJsonOptionHelp = "Print JSON on a terminal too, in place of a table";

// Prints a program's results: a table on a terminal, and a line of JSON in a pipe or with --json.
// Each method writes at once, and throws if it cannot.
class Printer {
 public:
  explicit Printer(bool wants_json, std::FILE* stream = stdout);

  bool printsTables() const { return prints_tables_; }

  void print(const Json& result) const;

  // For one of a stream of results, which is a row of the table. A pipe gets the text as it is.
  void printRow(std::string_view json) const;

  // Whatever the stream is.
  void printTable(const Json& result) const;
  void printText(std::string_view text) const;

 private:
  size_t width() const;

  std::FILE* stream_;
  bool prints_tables_;
};

}  // namespace flockd
