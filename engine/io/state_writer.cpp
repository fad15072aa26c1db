#include "engine/io/state_writer.h"

#include <fmt/compile.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <functional>

#include "common/csv.h"
#include "common/text.h"

namespace flockd {
namespace {

// Readers of XYZ colour atoms by element, so each species poses as one.
constexpr std::array kElements = {"H", "O", "N", "C", "S", "F", "P", "B", "K", "V", "Y", "I"};

using Text = fmt::memory_buffer;

void append(Text& text, std::string_view piece) { text.append(piece); }

template <class Number>
void appendCell(Text& text, char separator, Number value) {
  text.push_back(separator);
  fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), value);
}

// Position and then velocity. An axis that the world lacks gives 0.
void appendMotion(Text& text, char separator, const Agents& agents, size_t i, const Space& space,
                  int axes) {
  for (int axis = 0; axis < axes; ++axis) {
    const auto& column = agents.position[axis];
    appendCell(text, separator, column.empty() ? 0 : space.shortestCoordinate(axis, column[i]));
  }
  for (int axis = 0; axis < axes; ++axis) appendCell(text, separator, agents.velocityOf(i)[axis]);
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

}  // namespace

StateWriter::StateWriter(const std::filesystem::path& path, Content content)
    : file_(path),
      content_(content),
      xyz_(equalIgnoringCase(path.extension().string(), ".xyz") ||
           equalIgnoringCase(path.extension().string(), ".extxyz")) {}

void StateWriter::write(const World& world) { xyz_ ? writeXyz(world) : writeCsv(world); }

void StateWriter::writeCsv(const World& world) {
  const Agents agents = world.agents();
  const Space space = world.space();
  const bool trajectory = content_ == Content::kTrajectory;
  // A trajectory's columns must not change on the way, so only a state has the inner ones.
  const bool energy = !trajectory && !agents.energy.empty();
  const bool waypoint = !trajectory && !agents.waypoint.empty();
  const bool party = !trajectory && !agents.party.empty();
  if (!std::exchange(has_header_, true)) {
    file_.write(fmt::format("{}id,species,{}{}{}{}\n", trajectory ? "tick," : "",
                            space.dimensions() == 3 ? "x,y,z,vx,vy,vz" : "x,y,vx,vy",
                            energy ? ",energy" : "", waypoint ? ",waypoint" : "",
                            party ? ",party" : ""));
  }
  const std::string tick = trajectory ? fmt::format("{},", world.tick()) : "";
  std::vector<std::string> names;
  for (const Species& species : world.settings().species) {
    names.push_back("," + csvText(species.name));
  }
  writeRows(file_, agents.size(), [&](Text& text, size_t i) {
    append(text, tick);
    fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), agents.id[i]);
    append(text, names[agents.species[i]]);
    appendMotion(text, ',', agents, i, space, space.dimensions());
    if (energy) appendCell(text, ',', agents.energy[i]);
    if (waypoint) appendCell(text, ',', agents.waypoint[i]);
    if (party) appendCell(text, ',', agents.party[i]);
  });
}

void StateWriter::writeXyz(const World& world) {
  const Agents agents = world.agents();
  const Space space = world.space();
  const bool deep = space.dimensions() == 3;
  file_.write(
      fmt::format("{0}\nLattice=\"{1} 0 0 0 {2} 0 0 0 {3}\" pbc=\"{4} {4} {5}\" tick={6} Time={7} "
                  "Properties=species:S:1:pos:R:3:velo:R:3:id:I:1:name:S:1\n",
                  agents.size(), space.size().x, space.size().y, deep ? space.size().z : 1,
                  space.wraps() ? 'T' : 'F', space.wraps() && deep ? 'T' : 'F', world.tick(),
                  static_cast<double>(world.tick()) * world.settings().dt));
  std::vector<std::string> names;
  for (const Species& species : world.settings().species) {
    names.push_back(" " + xyzWord(species.name));
  }
  writeRows(file_, agents.size(), [&](Text& text, size_t i) {
    append(text, kElements[agents.species[i] % kElements.size()]);
    appendMotion(text, ' ', agents, i, space, 3);
    appendCell(text, ' ', agents.id[i]);
    append(text, names[agents.species[i]]);
  });
}

}  // namespace flockd
