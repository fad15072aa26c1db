#include "engine/lab/search/table_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/csv.h"
#include "common/text.h"

namespace flockd {
namespace {

using Cells = std::vector<std::string>;

std::optional<double> numberIn(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  return parseNumber(cell);
}

// As people write the distance from a town to itself.
bool isVacant(std::string_view cell) { return cell.empty() || cell == "-"; }

bool isWord(const std::string& cell) { return !isVacant(cell) && !numberIn(cell); }

// Whether the cells after the first are 0, 1, 2 or 1, 2, 3 and so on.
bool countsUp(const Cells& cells) {
  const double first = cells.size() > 2 ? numberIn(cells[1]).value_or(-1) : -1;
  for (size_t i = 1; i < cells.size(); ++i) {
    if (numberIn(cells[i]) != first + static_cast<double>(i - 1)) return false;
  }
  return first == 0 || first == 1;
}

// The first row and the first column, each with the corner, and which of them hold names.
struct Margins {
  explicit Margins(const std::string& file) {
    CsvReader reader(file);
    top = reader.header();
    while (!top.empty() && top.back().empty()) top.pop_back();
    if (top.empty()) throw InputError("bad_file", fmt::format("{}: the table is empty", file));
    std::string second;  // on the diagonal
    for (left = {top[0]}; reader.next(); left.emplace_back(reader.text(0))) {
      if (left.size() == 1) second = reader.text(1);
    }
    // After a number in the corner, a word is a bad cell.
    const bool words_on_top = !numberIn(top[0]) && std::any_of(top.begin() + 1, top.end(), isWord);
    const bool words_at_left =
        2 * std::count_if(left.begin() + 1, left.end(), isWord) >= std::ssize(left);
    // Names that are numbers show by standing in both margins, or by counting up.
    const bool is_numbered = !numberIn(top[0]) && ((countsUp(top) && countsUp(left)) ||
                                                   (top == left && !isVacant(second)));
    if (words_at_left && !top[0].empty() && countsUp(top)) {
      throw reader.errorAt(1,
                           "it may hold names or data; leave its first cell blank if it holds "
                           "names, or else put a row of names above it");
    }
    const bool has_corner = words_at_left ? top[0].empty() : isWord(top[0]);
    names_columns = words_on_top || is_numbered || has_corner;
    names_rows = words_at_left || is_numbered || (names_columns && top[0].empty());
  }

  Cells top, left;
  bool names_columns, names_rows;
};

// Row k and column k would be different towns, and every route would be wrong.
void requireOneOrderOfNames(const language::Table& table, const std::string& file) {
  const auto sorted = [](Cells names) {
    std::ranges::sort(names);
    return names;
  };
  if (table.row_names == table.column_names ||
      sorted(table.row_names) != sorted(table.column_names))
    return;
  throw InputError(
      "bad_file",
      fmt::format(
          "{}: the rows and the columns have the same names in different orders; sort them alike",
          file));
}

}  // namespace

language::Table readTable(const std::string& name, const std::string& file) {
  const Margins margins(file);
  const size_t skipped = margins.names_rows ? 1 : 0;
  language::Table table{.name = name, .columns = margins.top.size() - skipped};
  CsvReader reader(file);
  const auto add_row = [&] {
    for (size_t column = 0; column < table.columns; ++column) {
      const bool is_zero = column == table.rows && isVacant(reader.text(column + skipped));
      table.cells.push_back(is_zero ? 0 : reader.number(column + skipped));
    }
    if (margins.names_rows) table.row_names.emplace_back(reader.text(0));
    ++table.rows;
  };
  if (margins.names_columns) {
    table.column_names.assign(margins.top.end() - static_cast<ptrdiff_t>(table.columns),
                              margins.top.end());
  } else {
    add_row();
  }
  while (reader.next()) add_row();
  if (table.rows == 0)
    throw InputError("bad_file", fmt::format("{}: the table has no numbers", file));
  requireOneOrderOfNames(table, file);
  return table;
}

}  // namespace flockd
