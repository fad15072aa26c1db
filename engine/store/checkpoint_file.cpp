#include "engine/store/checkpoint_file.h"

#include <fmt/core.h>

#include <map>

#include "common/error.h"
#include "engine/sim/execution/abandon.h"
#include "engine/sim/state/footprint.h"
#include "engine/sim/state/named_columns.h"
#include "engine/store/migration.h"

// The file's records are the header, the run's JSON text, and then a name and the values for each
// column.
namespace flockd {
namespace {

struct CheckpointHeader {
  RunPosition position;
  uint64_t journal_offset;
  uint32_t model;
  uint32_t columns;
};

std::string_view requireRecord(RecordReader& reader) {
  stopIfAbandoned();
  if (const std::optional<std::string_view> record = reader.next()) return *record;
  throw InputError("bad_file", fmt::format("damaged or truncated at byte {}", reader.offset()));
}

std::string pastPrefix(size_t index) { return fmt::format("past{}.", index); }

void forEachRouteColumn(auto& routes, auto visit) {
  visit("slow_spots", routes.slow_spots);
  visit("milestones", routes.milestones);
}

// Calls visit(name, column) for the agents, their routes, and then each table of their past.
void forEachStoredColumn(const Checkpoint& state, auto visit) {
  forEachColumn(visit, state.agents);
  forEachRouteColumn(state.routes, visit);
  for (size_t index = 0; index < state.past.size(); ++index) {
    forEachColumn([&](const char* name, auto& column) { visit(pastPrefix(index) + name, column); },
                  *state.past[index]);
  }
}

using StoredColumns = std::map<std::string, std::string_view>;

void fillColumn(auto& column, std::string_view values) {
  stopIfAbandoned();
  column.resize(values.size() / sizeof column[0]);
  values.copy(reinterpret_cast<char*>(column.data()), column.size() * sizeof column[0]);
}

Agents tableIn(StoredColumns& columns, const std::string& prefix) {
  Agents table;
  const std::string of_state = prefix + std::string(StateColumn::kPrefix);
  for (auto at = columns.lower_bound(of_state);
       at != columns.end() && at->first.starts_with(of_state); ++at)
    table.named.push_back({at->first.substr(prefix.size())});
  for (const std::string& name : possibleNamedColumns()) {
    if (prefix.empty() && columns.contains(name)) table.named.push_back({name});
  }
  forEachColumn([&](const char* name, auto& column) { fillColumn(column, columns[prefix + name]); },
                table);
  return table;
}

}  // namespace

void encodeCheckpoint(const CheckpointFile& file,
                      const std::function<void(std::string_view)>& write) {
  const auto record = [&](std::string_view payload) {
    write(recordHeader(payload));
    write(payload);
  };
  CheckpointHeader header{file.position, file.journal_offset, kModelVersion, 0};
  header.position.tick = file.state.tick;
  forEachStoredColumn(file.state,
                      [&](std::string_view /*name*/, const auto& /*column*/) { ++header.columns; });
  write(fileHeader(kCheckpointFormat));
  record(bytesOf(header));
  record(file.state.run);
  forEachStoredColumn(file.state, [&](std::string_view name, const auto& column) {
    record(name);
    record({reinterpret_cast<const char*>(column.data()), column.size() * sizeof column[0]});
  });
}

uint64_t checkpointBytes(const CheckpointFile& file) {
  uint64_t size = 0;
  encodeCheckpoint(file, [&](std::string_view piece) { size += piece.size(); });
  return size;
}

std::string encodeCheckpoint(const CheckpointFile& file) {
  std::string all;
  all.reserve(checkpointBytes(file));
  encodeCheckpoint(file, [&](std::string_view bytes) { all.append(bytes); });
  return all;
}

CheckpointFile decodeCheckpoint(std::string_view bytes) {
  RecordReader reader(bytes, kCheckpointFormat);
  std::string_view first = requireRecord(reader);
  const auto header = takeValue<CheckpointHeader>(first);
  requireKnownModel(header.model);
  CheckpointFile file{header.position, header.journal_offset, {}, header.model};
  file.state.tick = header.position.tick;
  file.state.run = requireRecord(reader);
  StoredColumns columns;
  for (uint32_t i = 0; i < header.columns; ++i) {
    const std::string name(requireRecord(reader));
    columns[name] = requireRecord(reader);
  }
  // Memory is needed for the file, its tables and the world that is made from them.
  requireMemory(3 * bytes.size(), columns["id"].size() / sizeof(uint32_t));
  file.state.agents = tableIn(columns, "");
  forEachRouteColumn(file.state.routes,
                     [&](const char* name, auto& column) { fillColumn(column, columns[name]); });
  for (size_t index = 0; columns.contains(pastPrefix(index) + "id"); ++index)
    file.state.past.push_back(std::make_shared<Agents>(tableIn(columns, pastPrefix(index))));
  migrate(file.state, file.model);
  return file;
}

}  // namespace flockd
