#include "engine/io/state_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "common/csv.h"
#include "common/text.h"
#include "engine/sim/state/named_columns.h"

namespace flockd {
namespace {

constexpr std::array kPositionNames = {"x", "y", "z"}, kVelocityNames = {"vx", "vy", "vz"};
constexpr double kLargestId = UINT32_MAX - 1, kFastestComponent = 1e9, kLargestFloat = 1e38;

Names requiredColumns(const Settings& settings) {
  return settings.space().dimensions() == 3 ? Names{"x", "y", "z", "vx", "vy", "vz"}
                                            : Names{"x", "y", "vx", "vy"};
}

class StateParser {
 public:
  StateParser(CsvReader& reader, const Settings& settings)
      : space_(settings.space()), reader_(reader), ignored_(reader_.header()) {
    for (const Species& species : settings.species) species_names_.push_back(species.name);
    for (int axis = 0; axis < 3; ++axis) {
      position_[axis] = claim(kPositionNames[axis]);
      velocity_[axis] = claim(kVelocityNames[axis]);
    }
    Names named = stateColumnsFor(settings);
    std::ranges::move(possibleNamedColumns(), std::back_inserter(named));
    for (const std::string& name : named) {
      const std::optional<size_t> column = claim(name);
      if (!column) continue;
      named_.push_back(*column);
      agents_.named.push_back({name});
    }
    std::erase(ignored_, "");
  }

  StateFile read(uint64_t tick) {
    bool has_other_ticks = false;
    while (reader_.next()) {
      if (tick_ && reader_.number(*tick_) != static_cast<double>(tick)) {
        has_other_ticks = true;
      } else {
        addAgent();
      }
    }
    if (has_other_ticks && rows_.empty()) {
      throw reader_.error(fmt::format("the trajectory ends with no row for tick {}", tick));
    }
    return {inIdOrder(), warnings(), has_other_ticks || !ignored_.empty()};
  }

 private:
  struct Origin {
    uint32_t id, index;
    size_t row;
  };

  std::optional<size_t> claim(std::string_view name) {
    std::erase_if(ignored_, [&](const auto& other) { return equalIgnoringCase(name, other); });
    return reader_.findColumn(name);
  }

  std::vector<std::string> warnings() const {
    std::vector<std::string> sentences;
    for (const std::string& name : ignored_) {
      sentences.push_back(fmt::format("the column '{}' is not used", excerpt(name)));
    }
    if (!species_ && species_names_.size() > 1) {
      sentences.push_back(fmt::format(
          "there is no column 'species', so every agent belongs to '{}'", species_names_.front()));
    }
    return sentences;
  }

  double within(size_t column, double low, double high, std::string_view note = "") {
    const double value = reader_.number(column);
    if (value >= low && value <= high) return value;
    throw reader_.error(fmt::format("{} is {}{}; it must be from {} to {}",
                                    reader_.header()[column], value, note, low, high));
  }

  double coordinate(int axis) {
    const double at = space_.fromUser(axis, reader_.number(*position_[axis]));
    if (at >= 0 && at <= space_.size()[axis]) return at;
    return space_.fromUser(axis, within(*position_[axis], space_.origin()[axis],
                                        space_.toUser(space_.size())[axis], ", outside the world"));
  }

  uint32_t whole(size_t column) {
    const double value = within(column, 0, kLargestId);
    if (value == std::floor(value)) return static_cast<uint32_t>(value);
    throw reader_.error(
        fmt::format("{} is {}; it must be a whole number", reader_.header()[column], value));
  }

  uint32_t speciesIndex() const {
    if (!species_) return 0;
    const std::string_view name = reader_.text(*species_);
    if (name.empty() && species_names_.size() == 1) return 0;
    const auto alike = [&](const std::string& other) { return equalIgnoringCase(name, other); };
    auto found = std::ranges::find(species_names_, name);
    if (found == species_names_.end() && std::ranges::count_if(species_names_, alike) == 1) {
      found = std::ranges::find_if(species_names_, alike);
    }
    if (found != species_names_.end()) return found - species_names_.begin();
    throw reader_.error(unknownName("species", name, species_names_).what());
  }

  void addAgent() {
    const auto index = static_cast<uint32_t>(rows_.size());
    agents_.id.push_back(id_ ? whole(*id_) : index);
    rows_.push_back({agents_.id.back(), index, reader_.row()});
    agents_.species.push_back(speciesIndex());
    for (int axis = 0; axis < space_.dimensions(); ++axis) {
      const double at = coordinate(axis);
      const double speed = within(*velocity_[axis], -kFastestComponent, kFastestComponent);
      agents_.position[axis].push_back(space_.fraction(axis, at));
      agents_.velocity[axis].push_back(static_cast<float>(speed));
    }
    for (const auto& depth : {position_[2], velocity_[2]}) {
      if (space_.dimensions() == 2 && depth && !reader_.text(*depth).empty()) {
        within(*depth, 0, 0, ", but the world is 2-D");
      }
    }
    if (energy_) agents_.energy.push_back(static_cast<float>(within(*energy_, 0, 1)));
    if (waypoint_) agents_.waypoint.push_back(whole(*waypoint_));
    if (party_) agents_.party.push_back(whole(*party_));
    for (size_t i = 0; i < named_.size(); ++i) {
      const double value =
          reader_.text(named_[i]).empty() ? NAN : within(named_[i], -kLargestFloat, kLargestFloat);
      agents_.named[i].values.push_back(static_cast<float>(value) + 0.0F);  // never -0
    }
  }

  Agents inIdOrder() {
    std::ranges::stable_sort(rows_, {}, &Origin::id);
    if (const auto twin = std::ranges::adjacent_find(rows_, {}, &Origin::id); twin != rows_.end()) {
      throw reader_.errorAt(
          twin[1].row,
          fmt::format("id {} is repeated from row {}; ids must differ", twin->id, twin->row));
    }
    Agents sorted;
    sorted.nameColumnsAs(agents_);
    const auto gather = [&](const char* /*name*/, auto& to, const auto& from) {
      to.resize(from.size());
      for (size_t i = 0; i < from.size(); ++i) to[i] = from[rows_[i].index];
    };
    forEachColumn(gather, sorted, agents_);
    return sorted;
  }

  Space space_;
  CsvReader& reader_;
  std::vector<std::string> ignored_, species_names_;
  std::optional<size_t> tick_ = claim("tick"), id_ = claim("id"), species_ = claim("species"),
                        energy_ = claim("energy"), waypoint_ = claim("waypoint"),
                        party_ = claim("party");
  std::array<std::optional<size_t>, 3> position_, velocity_;
  std::vector<size_t> named_;  // the file's column for each of the agents' named ones
  Agents agents_;
  std::vector<Origin> rows_;
};

}  // namespace

StateFile readState(const std::filesystem::path& path, const Settings& settings, uint64_t tick) {
  CsvReader reader(path, requiredColumns(settings));
  return StateParser(reader, settings).read(tick);
}

StateFile parseState(const std::string& name, std::string text, const Settings& settings,
                     uint64_t tick) {
  CsvReader reader(name, std::make_unique<std::istringstream>(std::move(text)),
                   requiredColumns(settings));
  return StateParser(reader, settings).read(tick);
}

}  // namespace flockd
