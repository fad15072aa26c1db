#include "engine/io/state_writer.h"

#include <fmt/compile.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <functional>

#include "common/state_csv.h"
#include "common/text.h"
#include "engine/io/point_cloud.h"

namespace flockd {
namespace fs = std::filesystem;
namespace {

// Readers of XYZ colour atoms by element, so each species poses as one.
constexpr std::array kElements = {"H", "O", "N", "C", "S", "F", "P", "B", "K", "V", "Y", "I"};

using Text = fmt::memory_buffer;

void append(Text& text, std::string_view piece) { text.append(piece); }

template <class Number>
void appendXyzCell(Text& text, Number value) {
  text.push_back(' ');
  fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), value);
}

// Position and then velocity. An axis that the world lacks gives 0.
void appendXyzMotion(Text& text, const Agents& agents, size_t i, const Space& space) {
  for (int axis = 0; axis < 3; ++axis) {
    const auto& column = agents.position[axis];
    appendXyzCell(text, column.empty() ? 0 : space.shortestCoordinate(axis, column[i]));
  }
  for (int axis = 0; axis < 3; ++axis) appendXyzCell(text, agents.velocityOf(i)[axis]);
}

// Formats blocks of rows on all threads, and writes them in order. Only a few are held at once.
void writeRows(AtomicFile& file, size_t count, const std::function<void(Text&, size_t)>& row) {
  constexpr size_t kBlockRows = 2048;
  size_t next = 0;
  const auto take = [&](tbb::flow_control& control) {
    if (next >= count) control.stop();
    return std::exchange(next, next + kBlockRows);
  };
  const auto format = [&](size_t first) {
    Text text;
    for (size_t i = first; i < std::min(count, first + kBlockRows); ++i) {
      row(text, i);
      text.push_back('\n');
    }
    return text;
  };
  const auto write = [&](const Text& text) { file.write({text.data(), text.size()}); };
  using Mode = tbb::filter_mode;
  tbb::parallel_pipeline(size_t{4} * tbb::this_task_arena::max_concurrency(),
                         tbb::make_filter<void, size_t>(Mode::serial_in_order, take) &
                             tbb::make_filter<size_t, Text>(Mode::parallel, format) &
                             tbb::make_filter<Text, void>(Mode::serial_in_order, write));
}

// XYZ has no quoting, and splits a row at white space.
std::string xyzWord(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char byte) { return byte <= ' '; }, '_');
  return name;
}

void writeXyz(AtomicFile& file, const World& world) {
  const Agents agents = world.agents();
  const Space space = world.space();
  const bool deep = space.dimensions() == 3;
  const Vec3 corner = space.origin();
  const std::string origin =
      corner == Vec3{} ? "" : fmt::format(" Origin=\"{} {} {}\"", corner.x, corner.y, corner.z);
  file.write(fmt::format(
      "{0}\nLattice=\"{1} 0 0 0 {2} 0 0 0 {3}\"{8} pbc=\"{4} {4} {5}\" tick={6} Time={7} "
      "Properties=species:S:1:pos:R:3:velo:R:3:id:I:1:name:S:1\n",
      agents.size(), space.size().x, space.size().y, deep ? space.size().z : 1,
      space.wraps() ? 'T' : 'F', space.wraps() && deep ? 'T' : 'F', world.tick(),
      world.progress().tallies.timeAt(world.tick(), world.settings().dt), origin));
  std::vector<std::string> names;
  for (const Species& species : world.settings().species) {
    names.push_back(" " + xyzWord(species.name));
  }
  writeRows(file, agents.size(), [&](Text& text, size_t i) {
    append(text, kElements[agents.species[i] % kElements.size()]);
    appendXyzMotion(text, agents, i, space);
    appendXyzCell(text, agents.id[i]);
    append(text, names[agents.species[i]]);
  });
}

bool holdsOneTick(StateWriter::Format format) {
  return format == StateWriter::Format::kVtp || format == StateWriter::Format::kPly;
}

fs::path framePath(fs::path series, size_t frame) {
  return series.replace_filename(
      fmt::format("{}_{:06}{}", series.stem().string(), frame, series.extension().string()));
}

// An AtomicFile would wait for the disk, which takes many times as long as writing a small frame.
void writeFrame(const fs::path& path, const std::function<void(const ByteSink&)>& write_to) {
  TempFile part(fmt::format("{}.{}.part", path.string(), getpid()));
  std::ofstream file(part.path(), std::ios::binary);
  write_to([&](std::string_view bytes) { file << bytes; });
  file.close();
  if (!file)
    throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
  part.renameTo(path);
}

}  // namespace

StateWriter::StateWriter(const fs::path& path, Content content) : path_(path), content_(content) {
  if (content == Content::kOneState || !holdsOneTick(formatOf(path))) file_.emplace(path);
}

StateWriter::Format StateWriter::formatOf(const fs::path& path) {
  const auto ends_in = [&](const char* ending) {
    return equalIgnoringCase(path.extension().string(), ending);
  };
  if (ends_in(".vtp")) return Format::kVtp;
  if (ends_in(".ply")) return Format::kPly;
  return ends_in(".xyz") || ends_in(".extxyz") ? Format::kXyz : Format::kCsv;
}

fs::path StateWriter::firstFileOf(const fs::path& path) {
  return holdsOneTick(formatOf(path)) ? framePath(path, 0) : path;
}

std::vector<fs::path> StateWriter::laterFilesOf(const fs::path& path) {
  std::vector<fs::path> files;
  while (holdsOneTick(formatOf(path)) && fs::is_regular_file(framePath(path, files.size() + 1)))
    files.push_back(framePath(path, files.size() + 1));
  return files;
}

void StateWriter::write(const World& world) {
  const Format format = formatOf(path_);
  const auto write_cloud = [&](const ByteSink& sink) {
    format == Format::kVtp ? writeVtp(sink, world) : writePly(sink, world);
  };
  if (!file_) {
    writeFrame(framePath(path_, frames_), write_cloud);
    // The rest of a longer series would pass for the end of this one.
    if (frames_ == 0) {
      for (const fs::path& old : laterFilesOf(path_)) fs::remove(old);
    }
  } else if (holdsOneTick(format)) {
    write_cloud([&](std::string_view bytes) { file_->write(bytes); });
  } else {
    format == Format::kXyz ? writeXyz(*file_, world) : writeCsv(*file_, world);
  }
  ++frames_;
}

void StateWriter::commit() {
  if (file_) file_->commit();
}

void StateWriter::writeCsv(AtomicFile& file, const World& world) const {
  const Agents agents = world.agents();
  const bool trajectory = content_ == Content::kTrajectory;
  StateCsv::Table table{.id = agents.id, .species = agents.species};
  std::ranges::copy(agents.position, table.position.begin());
  std::ranges::copy(agents.velocity, table.velocity.begin());
  // A trajectory's columns must not change on the way, so only a state has the inner ones.
  if (!trajectory) {
    table.energy = agents.energy;
    table.waypoint = agents.waypoint;
    table.party = agents.party;
    for (const auto& [name, values] : agents.named) table.named.push_back({name, values});
  }
  std::vector<std::string> names;
  for (const Species& species : world.settings().species) names.push_back(species.name);
  const StateCsv csv(table, world.space(), std::move(names));
  if (frames_ == 0) file.write((trajectory ? "tick," : "") + csv.header() + '\n');
  const std::string tick = trajectory ? fmt::format("{},", world.tick()) : "";
  writeRows(file, agents.size(), [&](Text& text, size_t i) {
    append(text, tick);
    csv.appendRow(text, i);
  });
}

}  // namespace flockd
