#include "common/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <map>
#include <set>
#include <span>

#include "common/json.h"
#include "common/terminal_text.h"

namespace flockd {
namespace {

using Texts = std::vector<std::string>;  // the cells of a row, or the lines of a section
using Grid = std::vector<Texts>;
using Members = std::vector<std::pair<std::string, const Json*>>;

constexpr size_t kGap = 2, kLongestName = 40, kLongestListInRow = 24, kLongestText = 400;

// These names come first, in this order. The others are sorted, with x2 before x10.
constexpr std::array kLeadingNames = {"ok",    "tick", "event", "name",   "setting", "count",
                                      "value", "min",  "p50",   "median", "p90",     "p99"};

Members membersOf(const Json& object) {
  Members members;
  for (const auto& [name, value] : object.items()) members.emplace_back(name, &value);
  const auto rank = [](const std::string& name) { return std::ranges::find(kLeadingNames, name); };
  std::ranges::sort(members, [&](const auto& a, const auto& b) {
    return std::pair(rank(a.first), strverscmp(a.first.c_str(), b.first.c_str())) <
           std::pair(rank(b.first), 0);
  });
  for (auto& [name, value] : members) name = cutTo(kLongestName, printable(name));
  return members;
}

std::string numberText(double number) {
  const bool has_whole_digits_only = std::abs(number) >= 999'999 && std::abs(number) < 1e15;
  return has_whole_digits_only ? fmt::format("{:.0f}", number)
                               : fmt::format("{:.6g}", number + 0.0);
}

std::string cellOf(const Json& value, size_t width);

// As many items as there is room for, and the length of a list that has more.
std::string listText(const Json& list, size_t width) {
  const std::string ending = fmt::format("... {} in all]", list.size());
  std::string text = "[", shortened = text + ending;
  for (const Json& item : list) {
    text += cellOf(item, width) + ", ";
    if (widthOf(text) > width + 1) return shortened;
    if (widthOf(text) + ending.size() <= width) shortened = text + ending;
  }
  return text.substr(0, text.size() - 2) + "]";
}

std::string cellOf(const Json& value, size_t width) {
  if (value.empty() || (value.is_number() && !std::isfinite(value.get<double>()))) return "-";
  if (value.is_string()) return cutTo(width, printable(value.get_ref<const std::string&>()));
  if (value.is_number_float()) return numberText(value);
  if (value.is_binary()) return fmt::format("{} bytes", value.get_binary().size());
  if (value.is_array()) return listText(value, width);
  return value.is_object() ? rowOf(value, width) : toText(value);
}

std::string cellInRow(const Json& value, size_t width) {
  const bool is_point =
      value.is_array() && value.size() <= 3 && !value.empty() && value[0].is_number();
  return cellOf(value, value.is_array() && !is_point ? kLongestListInRow : width);
}

// The members of the objects within stand for those, with their own names where these are free.
void addLeaves(const Json& object, const std::string& prefix, std::set<std::string>& taken,
               Members& leaves) {
  for (const auto& [name, value] : membersOf(object)) {
    if (value->is_object() && !value->empty()) {
      addLeaves(*value, prefix + name + ".", taken, leaves);
    } else {
      leaves.emplace_back(prefix.empty() || taken.insert(name).second ? name : prefix + name,
                          value);
    }
  }
}

Members leavesOf(const Json& object) {
  std::set<std::string> taken;
  for (const auto& member : object.items()) taken.insert(member.key());
  Members leaves;
  addLeaves(object, "", taken, leaves);
  return leaves;
}

Texts aligned(const Grid& grid) {
  std::map<size_t, size_t> widths;
  for (const Texts& cells : grid) {
    for (size_t i = 0; i < cells.size(); ++i) widths[i] = std::max(widths[i], widthOf(cells[i]));
  }
  Texts lines;
  for (const Texts& cells : grid) {
    std::string& line = lines.emplace_back();
    for (size_t i = 0; i < cells.size(); ++i)
      line += fmt::format("{:{}}", cells[i], widths[i] + kGap);
    line.erase(line.find_last_not_of(' ') + 1);
  }
  return lines;
}

bool fits(const Texts& lines, size_t width) {
  return std::ranges::all_of(lines, [&](const auto& line) { return widthOf(line) <= width; });
}

// Deals the rows into so many columns, from top to bottom.
Grid sideBySide(const Grid& rows, size_t columns) {
  Grid grid((rows.size() + columns - 1) / columns);
  for (size_t i = 0; i < rows.size(); ++i) {
    Texts& cells = grid[i % grid.size()];
    if (!cells.empty()) cells.emplace_back();  // a wider gap
    cells.insert(cells.end(), rows[i].begin(), rows[i].end());
  }
  return grid;
}

// A row for each object, under the names of their members.
Grid gridOf(std::span<const Json> records) {
  Grid grid(records.size() + 1);
  Texts& header = grid.front();
  for (size_t row = 0; row < records.size(); ++row) {
    for (const auto& [name, value] : leavesOf(records[row])) {
      const size_t column = std::ranges::find(header, name) - header.begin();
      if (column == header.size()) header.push_back(name);
      grid[row + 1].resize(header.size(), "-");
      grid[row + 1][column] = cellInRow(*value, kLongestText);
    }
  }
  for (Texts& cells : grid) cells.resize(header.size(), "-");
  return grid;
}

Grid transposed(const Grid& grid) {
  Grid turned(grid.front().size());
  for (const Texts& cells : grid) {
    for (size_t i = 0; i < cells.size(); ++i) turned[i].push_back(cells[i]);
  }
  return turned;
}

bool isListOf(Json::value_t type, const Json& value) {
  return value.is_array() && !value.empty() &&
         std::all_of(value.begin(), value.end(),
                     [&](const Json& item) { return item.type() == type; });
}

// An object that holds only objects, as a list of them with their names. Otherwise null.
Json namedRecordsIn(const Json& value) {
  Json records;
  if (!value.is_object()) return records;
  for (const auto& [name, member] : value.items()) {
    if (!member.is_object() || member.contains("name")) return nullptr;
    records.emplace_back(member)["name"] = name;
  }
  return records;
}

class Table {
 public:
  explicit Table(TableSize size) : width_(size.width - kGap), columns_(size.columns) {}

  void addObject(const std::string& title, const Json& object) {
    Members plain, sections;
    for (const auto& member : membersOf(object))
      (needsSection(member.first, *member.second) ? sections : plain).push_back(member);
    addNamesAndValues(title, plain);
    for (const auto& [name, value] : sections) {
      const std::string below = title.empty() ? name : title + "." + name;
      if (const Json records = namedRecordsIn(*value); records.size() > 1) {
        addRecords(below, records);
      } else if (value->is_object()) {
        addObject(below, *value);
      } else {
        value->front().is_object() ? addRecords(below, *value) : addTexts(below, *value);
      }
    }
  }

  const std::string& text() const { return text_; }

 private:
  bool needsSection(const std::string& name, const Json& value) const {
    if (isListOf(Json::value_t::string, value)) return 2 * toText(value).size() > width_;
    if (!value.is_object()) return isListOf(Json::value_t::object, value);
    return std::any_of(value.begin(), value.end(), std::mem_fn(&Json::is_structured)) ||
           widthOf(name + rowOf(value, width_)) + kGap > width_;
  }

  // The short ones stand side by side, above the long ones.
  void addNamesAndValues(const std::string& title, const Members& members) {
    constexpr size_t kFewRows = 6;
    size_t name_width = 0;
    for (const auto& member : members) name_width = std::max(name_width, widthOf(member.first));
    const size_t room = width_ - std::min(width_ / 2, name_width + kGap);
    Grid brief, wide;
    for (const auto& [name, value] : members) {
      const std::string cell = cellOf(*value, value->is_array() ? room : kLongestText);
      (2 * (widthOf(cell) + kGap) > room ? wide : brief).push_back({name, cell});
    }
    for (size_t columns = columns_; columns > 1 && brief.size() > kFewRows; --columns) {
      Texts lines = aligned(sideBySide(brief, columns));
      if (!fits(lines, width_)) continue;
      std::ranges::copy(aligned(wide), std::back_inserter(lines));
      return addSection(title, lines);
    }
    brief.insert(brief.end(), wide.begin(), wide.end());
    addSection(title, aligned(brief));
  }

  void addTexts(const std::string& title, const Json& list) {
    Texts lines;
    for (const Json& text : list) lines.push_back(cellOf(text, kLongestText));
    addSection(title, lines);
  }

  // Takes the first layout that fits: a row for each, a column for each, their names, or lines.
  void addRecords(const std::string& title, const Json& list) {
    const std::span records(&list.front(), std::min(list.size(), kMostTableRows));
    const bool has_names = std::all_of(list.begin(), list.end(),
                                       [](const Json& record) { return record.contains("name"); });
    const size_t unseen = list.size() - records.size();
    const Grid grid = gridOf(records);
    for (const Texts& lines : {aligned(grid), aligned(transposed(grid))}) {
      if (fits(lines, width_) && lines.size() <= kMostTableRows + 1)
        return addSection(title, lines, unseen, 1);
    }
    if (has_names) return addSection(title, namesIn(list));
    Texts lines;
    for (const Json& record : records) lines.push_back(rowOf(record, width_));
    addSection(title, lines, unseen);
  }

  Texts namesIn(const Json& records) const {
    Texts lines(1);
    for (const Json& record : records) {
      const std::string name = cellOf(record["name"], kLongestName);
      if (!lines.back().empty()) {
        lines.back() += ',';
        widthOf(lines.back() + name) + 2 > width_ ? lines.emplace_back() : lines.back() += ' ';
      }
      lines.back() += name;
    }
    return lines;
  }

  void addSection(const std::string& title, Texts lines, size_t unseen = 0, size_t header = 0) {
    if (lines.empty()) return;
    const size_t kept = std::min(lines.size(), kMostTableRows + header);
    unseen += lines.size() - kept;
    lines.resize(kept);
    if (unseen > 0) lines.push_back(fmt::format("... {} more rows; --json gives all", unseen));
    if (!text_.empty()) text_ += '\n';
    if (!title.empty()) text_ += title + '\n';
    for (const std::string& line : lines) text_ += (title.empty() ? "" : "  ") + line + '\n';
  }

  size_t width_;  // after a section's indent
  size_t columns_;
  std::string text_;
};

}  // namespace

std::string tableOf(const Json& object, TableSize size) {
  Table table(size);
  table.addObject("", object);
  return table.text();
}

std::string rowOf(const Json& object, size_t width) {
  std::string row;
  for (const auto& [name, value] : leavesOf(object)) {
    if (widthOf(row) > width) break;
    row += fmt::format("{}{}={}", row.empty() ? "" : "  ", name, cellInRow(*value, width));
  }
  return cutTo(width, row);
}

}  // namespace flockd
