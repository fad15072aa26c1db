#pragma once

#include <filesystem>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/error.h"

namespace flockd {

// Reads a table, a row at a time, as people and spreadsheets save one: with commas, semicolons,
// tabs or bars, any line ending, titles above the header, and blank rows.
// Every error is an InputError that names the file and the row.
class CsvReader {
 public:
  // The header is the first row that has all these names, or with none given, the first row that
  // has two cells filled.
  explicit CsvReader(const std::filesystem::path& path,
                     const std::vector<std::string>& required = {});
  // From a stream, which errors call `name`.
  CsvReader(std::string name, std::unique_ptr<std::istream> text,
            const std::vector<std::string>& required);
  ~CsvReader();

  const std::vector<std::string>& header() const;

  // Letter case does not matter.
  std::optional<size_t> findColumn(std::string_view name) const;
  size_t column(std::string_view name) const;

  // Moves to the next row, or returns false at the end.
  bool next();

  // Counted from 1 as a spreadsheet does, with the header and blank rows.
  size_t row() const;

  // Cells of the present row. A number is finite, and may have a decimal comma.
  std::string_view text(size_t column) const;
  double number(size_t column);

  InputError errorAt(size_t row, const std::string& message) const;
  InputError error(const std::string& message) const { return errorAt(row(), message); }

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// A user's text as one cell. What a spreadsheet would run as a formula gets an apostrophe in front,
// which CsvReader takes off again.
std::string csvText(std::string_view text);

// A line of such cells, with its newline.
std::string csvLine(const std::vector<std::string>& texts);

// The shortest digits that read back exactly, and an empty cell for NaN.
std::string csvNumber(double value);

// Such cells, with commas between them.
std::string csvNumbers(const std::vector<double>& values);

}  // namespace flockd
