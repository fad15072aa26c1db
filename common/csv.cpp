#include "common/csv.h"

#include <csv.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <fstream>
#include <system_error>

#include "common/text.h"

namespace flockd {
namespace {

constexpr size_t kPieceBytes = 1 << 18;  // the header must lie within the first piece
constexpr size_t kLongestRowBytes = 1 << 20;

bool looksLikeFormula(std::string_view text) {
  const size_t first = text.find_first_not_of('\'');
  return first != std::string_view::npos && text.find_first_of("=+-@\t\r", first) == first;
}

struct CsvRow {
  size_t number = 0;
  std::vector<std::string> cells;  // without the empty ones at the end
  bool stray_quote = false;        // a quoted cell has a quotation mark that is not doubled
};

// Turns pieces of text into rows, and drops the blank ones.
class RowSplitter {
 public:
  explicit RowSplitter(char separator) {
    csv_init(&parser_, CSV_REPALL_NL);
    csv_set_delim(&parser_, separator);
  }
  RowSplitter(const RowSplitter&) = delete;
  RowSplitter& operator=(const RowSplitter&) = delete;
  ~RowSplitter() { csv_free(&parser_); }

  void feed(std::string_view piece) {
    open_bytes_ += piece.size();
    for (;;) {
      // Strict parsing stops at an odd quotation mark. In an unquoted cell, as in 5", it is text.
      piece.remove_prefix(parse(piece, CSV_STRICT));
      if (piece.empty()) return;
      stray_quote_ |= parser_.quoted != 0;
      if (parse(piece.substr(0, 1), 0) == 0) throw std::bad_alloc();
      piece.remove_prefix(1);
    }
  }

  // False if a quotation is still open.
  bool finish() {
    csv_set_opts(&parser_, CSV_STRICT | CSV_STRICT_FINI);
    return csv_fini(&parser_, endCell, endRow, this) == 0;
  }

  char separator() { return static_cast<char>(csv_get_delim(&parser_)); }
  size_t openRow() const { return rows_ended_ + 1; }
  size_t openBytes() const { return open_bytes_; }
  std::deque<CsvRow>& rows() { return rows_; }

 private:
  size_t parse(std::string_view text, unsigned char options) {
    csv_set_opts(&parser_, CSV_REPALL_NL | options);
    return csv_parse(&parser_, text.data(), text.size(), endCell, endRow, this);
  }

  static void endCell(void* bytes, size_t size, void* splitter) {
    std::string_view text(static_cast<const char*>(bytes), size);
    if (text.starts_with('\'') && looksLikeFormula(text)) text.remove_prefix(1);
    static_cast<RowSplitter*>(splitter)->cells_.emplace_back(text);
  }

  static void endRow(int ending, void* splitter) {
    auto& self = *static_cast<RowSplitter*>(splitter);
    const bool after_return = std::exchange(self.last_ending_, ending) == '\r';
    if (after_return && ending == '\n' && self.cells_.empty()) return;
    ++self.rows_ended_;
    self.open_bytes_ = 0;
    while (!self.cells_.empty() && self.cells_.back().empty()) self.cells_.pop_back();
    const bool stray = std::exchange(self.stray_quote_, false);
    if (self.cells_.empty()) return;
    const size_t cells = self.cells_.size();
    self.rows_.push_back({self.rows_ended_, std::exchange(self.cells_, {}), stray});
    self.cells_.reserve(cells);
  }

  csv_parser parser_{};
  std::deque<CsvRow> rows_;
  std::vector<std::string> cells_;
  size_t rows_ended_ = 0, open_bytes_ = 0;
  int last_ending_ = 0;
  bool stray_quote_ = false;
};

// How much a row looks like the header.
size_t headerScore(const CsvRow& row, const std::vector<std::string>& required) {
  if (required.empty()) {
    return std::ranges::count_if(row.cells, [](const auto& cell) { return !cell.empty(); }) > 1;
  }
  return std::ranges::count_if(required, [&](const std::string& name) {
    return std::ranges::any_of(row.cells,
                               [&](const auto& cell) { return equalIgnoringCase(cell, name); });
  });
}

// "1,234" may be a thousand and more, or one and a bit. "0,234" and "1,23" may not.
bool mayGroupThousands(std::string_view number, size_t mark) {
  if (number.size() - mark != 4) return false;
  const size_t first_digit = number.find_first_not_of("+-");
  return mark - first_digit <= 3 && number[first_digit] != '0';
}

// Two stray quotation marks, such as ditto marks, make one valid cell of the rows between them.
// It differs from a note of several lines in that it has a row's worth of numbers.
bool swallowsRows(std::string_view cell, char separator, size_t numbers_in_a_row) {
  if (std::ranges::count(cell, separator) == 0 ||
      cell.find_first_of("\r\n") == std::string_view::npos) {
    return false;
  }
  const std::string ends = {separator, '\r', '\n'};
  size_t numbers = 0;
  for (size_t start = 0, end = 0; start < cell.size(); start = end + 1) {
    end = std::min(cell.find_first_of(ends, start), cell.size());
    const std::string_view part = cell.substr(start, end - start);
    numbers += part.find_first_of("0123456789") != std::string_view::npos &&
               part.find_first_not_of("0123456789+-.,eE ") == std::string_view::npos;
  }
  return numbers >= std::max<size_t>(1, numbers_in_a_row);
}

}  // namespace

struct CsvReader::State {
  std::string name;
  std::unique_ptr<std::istream> file;
  std::unique_ptr<RowSplitter> splitter;
  std::vector<std::string> header;
  size_t required_columns = 0;
  CsvRow row;
  bool ended = false;
  bool saw_decimal_comma = false;
  size_t row_with_doubtful_point = 0;  // where "1.234" stood, which decimal commas make 1234

  InputError errorAt(size_t number, const std::string& message) const {
    return {"bad_csv", fmt::format("{}, row {}: {}", name, number, message)};
  }

  std::string readPiece() {
    std::string piece(kPieceBytes, 0);
    piece.resize(file->read(piece.data(), kPieceBytes).gcount());
    if (!*file && !file->eof()) {
      throw InputError("bad_file", fmt::format("cannot read {}: {}", name,
                                               std::generic_category().message(errno)));
    }
    if (piece.find('\0') != std::string::npos) {
      throw InputError("bad_csv", name + ": not UTF-8 text; save it as CSV in UTF-8");
    }
    return piece;
  }

  // Keeps the separator that gives the best header; of equals, the one that gives the most cells.
  void findHeader(std::string_view start, const std::vector<std::string>& required) {
    std::pair<size_t, size_t> best;
    for (const char separator : {',', ';', '\t', '|'}) {
      auto trial = std::make_unique<RowSplitter>(separator);
      trial->feed(start);
      if (file->eof()) trial->feed("\n");
      auto& rows = trial->rows();
      const auto score = [&](const CsvRow& other) { return headerScore(other, required); };
      const auto found = std::ranges::max_element(rows, {}, score);
      if (found == rows.end()) continue;
      const std::pair merit(score(*found), found->cells.size());
      if (merit <= best) continue;
      best = merit;
      row = *found;
      rows.erase(rows.begin(), found + 1);
      splitter = std::move(trial);
    }
    if (!splitter) throw InputError("bad_csv", name + ": there is no header row");
    header = row.cells;
    required_columns = required.size();
    requireSoundQuotes();
  }

  void requireSoundQuotes() const {
    const auto swallows = [&](const std::string& cell) {
      return swallowsRows(cell, splitter->separator(), required_columns);
    };
    if (!row.stray_quote && std::ranges::none_of(row.cells, swallows)) return;
    throw errorAt(row.number,
                  "a quotation mark opens a cell and is not closed at its end; close it, and "
                  "write any quotation mark inside the cell twice");
  }

  void readMoreRows() {
    splitter->feed(readPiece());
    ended = file->eof();
    if (ended && !splitter->finish()) {
      throw errorAt(splitter->openRow(), "a quotation mark is never closed");
    }
    if (splitter->openBytes() > kLongestRowBytes) {
      throw errorAt(splitter->openRow(), fmt::format("longer than {} bytes", kLongestRowBytes));
    }
  }
};

CsvReader::CsvReader(const std::filesystem::path& path, const std::vector<std::string>& required)
    : CsvReader(path.string(), std::make_unique<std::ifstream>(path, std::ios::binary), required) {}

CsvReader::CsvReader(std::string name, std::unique_ptr<std::istream> text,
                     const std::vector<std::string>& required)
    : state_(new State{.name = std::move(name), .file = std::move(text)}) {
  state_->findHeader(withoutByteOrderMark(state_->readPiece()), required);
  for (const std::string& column : required) {
    if (findColumn(column)) continue;
    throw error(fmt::format("no column '{}' in the header '{}'; it needs {}", column,
                            excerpt(fmt::to_string(fmt::join(header(), ","))),
                            fmt::join(required, ", ")));
  }
}

CsvReader::~CsvReader() = default;

const std::vector<std::string>& CsvReader::header() const { return state_->header; }

std::optional<size_t> CsvReader::findColumn(std::string_view name) const {
  const auto matches = [&](const std::string& cell) { return equalIgnoringCase(cell, name); };
  const auto found = std::ranges::find_if(header(), matches);
  if (found == header().end()) return std::nullopt;
  if (std::any_of(found + 1, header().end(), matches)) {
    throw error(fmt::format("the column '{}' is given twice", excerpt(name)));
  }
  return found - header().begin();
}

size_t CsvReader::column(std::string_view name) const {
  if (const auto found = findColumn(name)) return *found;
  throw unknownName("column", name, header()).within(state_->name);
}

bool CsvReader::next() {
  auto& rows = state_->splitter->rows();
  do {
    while (rows.empty() && !state_->ended) state_->readMoreRows();
    if (rows.empty()) return false;
    state_->row = std::move(rows.front());
    rows.pop_front();
    // Files that were joined repeat the header. With no names required, it may be a row of data.
  } while (state_->required_columns > 0 && state_->row.cells == header());
  state_->requireSoundQuotes();
  if (state_->row.cells.size() > header().size()) {
    throw error(
        fmt::format("{} cells, but the header has {}", state_->row.cells.size(), header().size()));
  }
  return true;
}

size_t CsvReader::row() const { return state_->row.number; }

std::string_view CsvReader::text(size_t column) const {
  const auto& cells = state_->row.cells;
  return column < cells.size() ? cells[column] : std::string_view();
}

double CsvReader::number(size_t column) {
  State& state = *state_;
  std::string_view digits = text(column);
  const auto refuse = [&](std::string_view reason) {
    return error(fmt::format("{} is '{}'; {}", header()[column], excerpt(text(column)), reason));
  };
  const auto is_mark = [](char letter) { return letter == ',' || letter == '.'; };
  const size_t mark = std::ranges::find_if(digits, is_mark) - digits.begin();
  const bool comma = mark < digits.size() && digits[mark] == ',';
  std::string with_point;
  if (comma) digits = with_point.assign(digits).replace(mark, 1, ".");
  const auto value = parseNumber(digits);
  if (!value) throw refuse("it must be a finite number, such as 1234.5");

  const bool doubtful = mark < digits.size() && mayGroupThousands(digits, mark);
  if (comma && doubtful && !state.saw_decimal_comma && state.splitter->separator() != ';') {
    throw refuse(
        "the comma could be a decimal mark or a thousands separator; write the number with a "
        "decimal point, or with no separator");
  }
  state.saw_decimal_comma |= comma;
  if (doubtful && !comma) state.row_with_doubtful_point = row();
  if (state.saw_decimal_comma && state.row_with_doubtful_point != 0) {
    throw state.errorAt(state.row_with_doubtful_point,
                        "numbers have both commas and points; leave out the thousands separators");
  }
  return *value;
}

InputError CsvReader::errorAt(size_t row, const std::string& message) const {
  return state_->errorAt(row, message);
}

std::string csvText(std::string_view text) {
  std::string plain = (looksLikeFormula(text) ? "'" : "") + std::string(text);
  const bool padded = plain.starts_with(' ') || plain.ends_with(' ');
  if (!padded && plain.find_first_of(",;|\t\"\r\n") == std::string::npos) return plain;
  std::string quoted(2 * plain.size() + 2, 0);
  quoted.resize(csv_write(quoted.data(), quoted.size(), plain.data(), plain.size()));
  return quoted;
}

std::string csvLine(const std::vector<std::string>& texts) {
  std::vector<std::string> cells(texts.size());
  std::ranges::transform(texts, cells.begin(), csvText);
  return fmt::format("{}\n", fmt::join(cells, ","));
}

std::string csvNumber(double value) { return std::isnan(value) ? "" : fmt::format("{}", value); }

std::string csvNumbers(const std::vector<double>& values) {
  std::vector<std::string> cells(values.size());
  std::ranges::transform(values, cells.begin(), csvNumber);
  return fmt::to_string(fmt::join(cells, ","));
}

}  // namespace flockd
