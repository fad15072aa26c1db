#include "protocol/flockctl/state.h"

#include <algorithm>
#include <array>

#include "common/files.h"
#include "common/json.h"
#include "common/state_csv.h"
#include "protocol/flockctl/output.h"

namespace flockd {
namespace {

using Fractions = std::array<std::vector<uint32_t>, 3>;

template <class Number>
std::span<const Number> spanOf(const flatbuffers::Vector<Number>* values) {
  return {values->data(), values->size()};
}

// A snapshot has coordinates, so `positions` is given the fractions that the result refers to.
StateCsv csvOf(const wire::Snapshot& snapshot, Fractions& positions) {
  const Space space = spaceOf(snapshot);
  StateCsv::Table table{.id = spanOf(snapshot.id()),
                        .species = spanOf(snapshot.species()),
                        .energy = spanOf(snapshot.energy()),
                        .waypoint = spanOf(snapshot.waypoint()),
                        .party = spanOf(snapshot.party())};
  if (snapshot.named() != nullptr) {
    for (const wire::NamedColumn* column : *snapshot.named())
      table.named.push_back({column->name()->string_view(), spanOf(column->values())});
  }
  const std::array coordinates{snapshot.x(), snapshot.y(), snapshot.z()};
  const std::array velocities{snapshot.vx(), snapshot.vy(), snapshot.vz()};
  for (int axis = 0; axis < space.dimensions(); ++axis) {
    positions[axis].reserve(table.id.size());
    for (const double coordinate : *coordinates[axis])
      positions[axis].push_back(space.fraction(axis, space.fromUser(axis, coordinate)));
    table.position[axis] = positions[axis];
    table.velocity[axis] = spanOf(velocities[axis]);
  }
  std::vector<std::string> names;
  for (const auto* name : *snapshot.species_names()) names.push_back(name->str());
  return {table, space, std::move(names)};
}

}  // namespace

void writeStateCsv(const wire::Snapshot& snapshot,
                   const std::function<void(std::string_view)>& write) {
  constexpr size_t kPieceBytes = 1 << 16;
  std::vector<std::pair<uint32_t, uint32_t>> rows_by_id;
  for (const uint32_t id : *snapshot.id()) rows_by_id.emplace_back(id, rows_by_id.size());
  std::ranges::sort(rows_by_id);

  Fractions positions;
  const StateCsv csv = csvOf(snapshot, positions);
  write(csv.header() + '\n');
  fmt::memory_buffer text;
  for (const auto& [id, row] : rows_by_id) {
    csv.appendRow(text, row);
    text.push_back('\n');
    if (text.size() < kPieceBytes) continue;
    write({text.data(), text.size()});
    text.clear();
  }
  write({text.data(), text.size()});
}

void fetchState(Client& client, const Printer& printer, const std::filesystem::path& path) {
  const Json reply = client.call({{"cmd", "snapshot"}});
  const wire::Snapshot& snapshot = checkedSnapshot(reply.at("snapshot").get_binary());
  if (path.empty())
    return writeStateCsv(snapshot, [&](std::string_view piece) { printer.printText(piece); });
  AtomicFile file(path);
  writeStateCsv(snapshot, [&](std::string_view piece) { file.write(piece); });
  file.commit();
  reportFile(printer, path,
             {{"ok", true}, {"tick", snapshot.tick()}, {"count", snapshot.id()->size()}});
}

}  // namespace flockd
