#include "protocol/flockctl/state.h"

#include <fmt/compile.h>

#include <algorithm>
#include <array>

#include "common/csv.h"
#include "common/files.h"
#include "common/json.h"
#include "common/space.h"
#include "protocol/flockctl/output.h"

namespace flockd {
namespace {

using CsvText = fmt::memory_buffer;

struct CsvColumn {
  std::string name;
  std::function<void(CsvText&, uint32_t row)> append;
};

template <class Number>
void appendNumber(CsvText& text, Number number) {
  fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), number);
}

template <class Number>
CsvColumn plainColumn(std::string name, const flatbuffers::Vector<Number>* values) {
  return {std::move(name), [=](CsvText& text, uint32_t i) { appendNumber(text, values->Get(i)); }};
}

std::vector<CsvColumn> csvColumnsOf(const wire::Snapshot& snapshot) {
  std::vector<std::string> names;
  for (const auto* name : *snapshot.species_names()) names.push_back(csvText(name->str()));
  const auto species = [names, of = snapshot.species()](CsvText& text, uint32_t i) {
    text.append(names[of->Get(i)]);
  };
  std::vector<CsvColumn> columns{plainColumn("id", snapshot.id()), {"species", species}};

  const auto& sides = *snapshot.world();
  const Space space({sides[0], sides[1], sides.size() > 2 ? sides[2] : 0}, snapshot.wraps());
  const std::array positions{snapshot.x(), snapshot.y(), snapshot.z()};
  const std::array velocities{snapshot.vx(), snapshot.vy(), snapshot.vz()};
  for (int axis = 0; axis < space.dimensions(); ++axis) {
    const auto position = [space, axis, values = positions[axis]](CsvText& text, uint32_t i) {
      appendNumber(text, space.shortestCoordinate(axis, space.fraction(axis, values->Get(i))));
    };
    columns.push_back({{"xyz"[axis]}, position});
  }
  for (int axis = 0; axis < space.dimensions(); ++axis) {
    columns.push_back(plainColumn({'v', "xyz"[axis]}, velocities[axis]));
  }
  const auto add_if_used = [&](const char* name, const auto* values) {
    if (values->size() > 0) columns.push_back(plainColumn(name, values));
  };
  add_if_used("energy", snapshot.energy());
  add_if_used("waypoint", snapshot.waypoint());
  add_if_used("party", snapshot.party());
  return columns;
}

}  // namespace

void writeStateCsv(const wire::Snapshot& snapshot,
                   const std::function<void(std::string_view)>& write) {
  constexpr size_t kPieceBytes = 1 << 16;
  std::vector<std::pair<uint32_t, uint32_t>> rows_by_id;
  for (const uint32_t id : *snapshot.id()) rows_by_id.emplace_back(id, rows_by_id.size());
  std::ranges::sort(rows_by_id);

  const std::vector<CsvColumn> columns = csvColumnsOf(snapshot);
  std::vector<std::string> header;
  for (const CsvColumn& column : columns) header.push_back(column.name);
  write(csvLine(header));
  CsvText text;
  for (const auto& [id, row] : rows_by_id) {
    for (const CsvColumn& column : columns) {
      column.append(text, row);
      text.push_back(&column == &columns.back() ? '\n' : ',');
    }
    if (text.size() < kPieceBytes) continue;
    write({text.data(), text.size()});
    text.clear();
  }
  write({text.data(), text.size()});
}

void fetchState(Client& client, const std::filesystem::path& path) {
  const Json reply = client.call({{"cmd", "snapshot"}});
  const wire::Snapshot& snapshot = checkedSnapshot(reply.at("snapshot").get_binary());
  if (path.empty()) return writeStateCsv(snapshot, printText);
  AtomicFile file(path);
  writeStateCsv(snapshot, [&](std::string_view piece) { file.write(piece); });
  file.commit();
  printResult({{"ok", true},
               {"tick", snapshot.tick()},
               {"count", snapshot.id()->size()},
               {"file", path.string()}});
}

}  // namespace flockd
