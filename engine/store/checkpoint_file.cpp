#include "engine/store/checkpoint_file.h"

#include <fmt/core.h>

#include <map>

#include "common/error.h"
#include "common/json.h"

// The records: the heading, the run's JSON text, and then a name and the values for each column.
namespace flockd {
namespace {

struct Heading {
  Moment moment;
  uint64_t journal_offset;
  uint32_t model;
  uint32_t columns;
};

std::string_view requireRecord(RecordReader& reader) {
  if (const std::optional<std::string_view> record = reader.next()) return *record;
  throw InputError("bad_file", fmt::format("damaged or cut short at byte {}", reader.offset()));
}

std::string pastPrefix(size_t index) { return fmt::format("past{}.", index); }

// Calls visit(name, column) for the agents, and then for each table of their past.
void forEachStoredColumn(auto& state, auto visit) {
  forEachColumn(visit, state.agents);
  for (size_t index = 0; index < state.past.size(); ++index) {
    forEachColumn([&](const char* name, auto& column) { visit(pastPrefix(index) + name, column); },
                  state.past[index]);
  }
}

}  // namespace

void encodeCheckpoint(const CheckpointFile& file,
                      const std::function<void(std::string_view)>& write) {
  const auto record = [&](std::string_view payload) {
    write(recordHeader(payload));
    write(payload);
  };
  Heading heading{file.moment, file.journal_offset, kModelVersion, 0};
  heading.moment.tick = file.state.tick;
  forEachStoredColumn(
      file.state, [&](std::string_view /*name*/, const auto& /*column*/) { ++heading.columns; });
  write(fileHeader(kCheckpointFormat));
  record(bytesOf(heading));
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

CheckpointFile decodeCheckpoint(std::string_view bytes) {
  RecordReader reader(bytes, kCheckpointFormat);
  std::string_view first = requireRecord(reader);
  const auto heading = takeValue<Heading>(first);
  if (heading.model > kModelVersion) {
    throw InputError("newer_format", fmt::format("made by model {}, and this flockd has model {}",
                                                 heading.model, kModelVersion));
  }
  CheckpointFile file{heading.moment, heading.journal_offset};
  file.state.tick = heading.moment.tick;
  file.state.run = requireRecord(reader);
  std::map<std::string, std::string_view> columns;
  for (uint32_t i = 0; i < heading.columns; ++i) {
    const std::string name(requireRecord(reader));
    columns[name] = requireRecord(reader);
  }
  while (columns.contains(pastPrefix(file.state.past.size()) + "id"))
    file.state.past.emplace_back();
  forEachStoredColumn(file.state, [&](std::string_view name, auto& column) {
    const std::string_view values = columns[std::string(name)];
    column.resize(values.size() / sizeof column[0]);
    values.copy(reinterpret_cast<char*>(column.data()), column.size() * sizeof column[0]);
  });
  return file;
}

Json loadCommand(const std::string& name, std::string_view file) {
  Json command = {{"cmd", "load"}, {"name", name}};
  command["file"] = Json::binary(std::vector<uint8_t>(file.begin(), file.end()));
  return command;
}

Json applyChange(Run& run, const Json& command, const std::atomic<bool>* abandon) {
  if (!command.contains("file") || !command["file"].is_binary()) return run.apply(command, abandon);
  const auto& bytes = command["file"].get_binary();
  const CheckpointFile file =
      decodeCheckpoint({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  run.restore(file.state);
  return {{"count", run.world().count()}};
}

}  // namespace flockd
