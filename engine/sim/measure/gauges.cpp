#include "engine/sim/measure/gauges.h"

#include <algorithm>
#include <mutex>
#include <numbers>
#include <set>

#include "common/geometry.h"
#include "engine/sim/execution/abandon.h"
#include "engine/sim/measure/measure.h"

namespace flockd {
namespace {

// Agents are sorted by place, so the box around a few of them misses most gauges.
constexpr size_t kAgentsInABox = 256, kAgentsForAThread = 8192;

enum PlaceMetric {
  kCrossed,
  kFlow,
  kForward,
  kBackward,
  kCount,
  kDensity,
  kSpeed,
  kArrived,
  kCovered
};

constexpr MetricSpec kPlaceSpecs[] = {
    {"gauges.NAME.crossed", "agents",
     "For a line: the agents that have crossed it so far. An agent that steps back is subtracted "
     "again.",
     nullptr, &Passes::places, true},
    {"gauges.NAME.flow", "agents/time",
     "For a line: crossed minus 1, divided by the time from the first crossing to the last.",
     nullptr, &Passes::places},
    {"gauges.NAME.forward", "crossings",
     "For a line: all crossings from left to right, seen from its first point with y upwards.",
     nullptr, &Passes::places, true},
    {"gauges.NAME.backward", "crossings", "For a line: all crossings from right to left.", nullptr,
     &Passes::places, true},
    {"gauges.NAME.count", "agents", "For a shape: the agents whose centres are inside it.", nullptr,
     &Passes::places, true},
    {"gauges.NAME.density", "agents/area",
     "For a shape: its count, divided by its area or volume that is free of walls.", nullptr,
     &Passes::places},
    {"gauges.NAME.speed", "length/time", "For a shape: the mean speed of the agents inside it.",
     nullptr, &Passes::places},
    {"goals.NAME.arrived", "agents", "Agents that have reached this one goal or exit so far.",
     nullptr, &Passes::places, true},
    {"field.covered", "", "The share of the field's value that has been collected.", nullptr,
     &Passes::places},
};

std::string columnName(PlaceMetric metric, const std::string& place) {
  constexpr std::string_view kPlaceholder = "NAME";
  std::string name(kPlaceSpecs[metric].name);
  return name.replace(name.find(kPlaceholder), kPlaceholder.size(), place);
}

Box boxAroundRows(const Agents& agents, size_t begin, size_t end, const Space& space) {
  Place low{}, high{};
  for (int axis = 0; axis < space.dimensions(); ++axis) {
    const auto [least, most] =
        std::ranges::minmax(std::span(&agents.position[axis][begin], end - begin));
    low[axis] = least;
    high[axis] = most;
  }
  return {space.point(low), space.point(high)};
}

// 1 for forward, -1 for backward, and otherwise 0. Each end of the move is put on a side by its own
// place alone, so a stop on the line counts once.
int crossingOf(const GaugeLine& line, const Place& start, const Place& end, const Space& space) {
  const Vec3 along = line[1] - line[0], middle = (line[0] + line[1]) / 2;
  const Vec3 from = space.imageNear(space.point(start), middle);
  const Vec3 to = space.imageNear(space.point(end), from);
  const double left_before = cross(along, from - line[0]).z,
               left_after = cross(along, to - line[0]).z;
  if ((left_before > 0) == (left_after > 0)) return 0;
  const Vec3 met = from + (to - from) * (left_before / (left_before - left_after));
  const double share = dot(space.imageNear(met, middle) - line[0], along) / dot(along, along);
  return share < 0 || share > 1 ? 0 : left_before > 0 ? 1 : -1;
}

void findCrossingsOfRows(const Agents& before, const Agents& after, size_t begin, size_t end,
                         const Model& model, auto found) {
  const Space& space = model.space;
  const Box start = boxAroundRows(before, begin, end, space);
  const Box finish = boxAroundRows(after, begin, end, space);
  const Box swept{boxAround(start.min, finish.min).min, boxAround(start.max, finish.max).max};
  for (uint32_t gauge = 0; gauge < model.settings.gauges.size(); ++gauge) {
    const std::optional<GaugeLine>& line = model.settings.gauges[gauge].line;
    if (!line || (!space.wraps() && !overlap(swept, boxAround((*line)[0], (*line)[1])))) continue;
    for (size_t row = begin; row < end; ++row) {
      if (const int way = crossingOf(*line, before.placeOf(row), after.placeOf(row), space))
        found(Crossing{gauge, before.species[row], way > 0});
    }
  }
}

void measureLine(const std::string& name, const Tallies& tallies,
                 std::map<std::string, double>& values) {
  const auto found = tallies.lines.find(name);
  const LineTally tally = found == tallies.lines.end() ? LineTally{} : found->second;
  // Species are netted apart, so that streams in opposite directions add up.
  double crossed = 0;
  for (const auto& [species, net] : tally.net) crossed += std::abs(static_cast<double>(net));
  const double duration = tally.last_time - tally.first_time;
  values[columnName(kCrossed, name)] = crossed;
  values[columnName(kFlow, name)] = crossed > 1 && duration > 0 ? (crossed - 1) / duration : NAN;
  values[columnName(kForward, name)] = static_cast<double>(tally.forward);
  values[columnName(kBackward, name)] = static_cast<double>(tally.backward);
}

void measureAreas(const WorldState& state, std::map<std::string, double>& values) {
  const Space& space = state.model->space;
  const std::vector<Slice> slices = slicesOf(state, kAgentsInABox);
  std::vector<Box> boxes;  // of each slice
  for (size_t number = 0; number < state.model->settings.gauges.size(); ++number) {
    const Gauge& gauge = state.model->settings.gauges[number];
    if (gauge.line) continue;
    stopIfAbandoned();
    const Box bounds = boundsOf(gauge.area);
    double count = 0, speeds = 0;
    for (size_t i = 0; i < slices.size(); ++i) {
      const auto [population, begin, end] = slices[i];
      const Agents& agents = state.populations[population].grid.agents();
      if (i == boxes.size()) boxes.push_back(boxAroundRows(agents, begin, end, space));
      if (!overlap(boxes[i], bounds)) continue;
      for (size_t row = begin; row < end; ++row) {
        if (!contains(gauge.area, space.point(agents.placeOf(row)))) continue;
        ++count;
        speeds += length(agents.velocityOf(row).as<double>());
      }
    }
    values[columnName(kCount, gauge.name)] = count;
    values[columnName(kDensity, gauge.name)] =
        count / (sizeOf(gauge.area, space.dimensions()) * state.model->free_shares[number]);
    values[columnName(kSpeed, gauge.name)] = count > 0 ? speeds / count : NAN;
  }
}

}  // namespace

void findCrossings(WorldState& state) {
  state.output.crossings.clear();
  const Model& model = *state.model;
  const auto is_line = [](const Gauge& gauge) { return gauge.line.has_value(); };
  if (std::ranges::none_of(model.settings.gauges, is_line)) return;
  std::mutex output_mutex;
  const auto keep = [&](const Crossing& crossing) {
    const std::scoped_lock lock(output_mutex);
    state.output.crossings.push_back(crossing);
  };
  for (Population& population : state.populations) {
    AgentGrid& grid = population.grid;
    inParallel(grid.size(), kAgentsForAThread, [&](size_t begin, size_t end) {
      for (size_t row = begin; row < end; row += kAgentsInABox) {
        stopIfAbandoned();
        findCrossingsOfRows(grid.agents(), grid.back(), row, std::min(row + kAgentsInABox, end),
                            model, keep);
      }
    });
  }
}

void tallyTick(WorldState& state) {
  const Settings& settings = state.model->settings;
  Tallies& tallies = state.progress.tallies;
  for (const Crossing& crossing : state.output.crossings) {
    LineTally& tally = tallies.lines[settings.gauges[crossing.gauge].name];
    tally.last_time = state.time();
    if (tally.forward + tally.backward == 0) tally.first_time = tally.last_time;
    ++(crossing.is_forward ? tally.forward : tally.backward);
    tally.net[settings.species[crossing.species].name] += crossing.is_forward ? 1 : -1;
  }
  for (const Event& event : state.events) {
    if (event.kind == Event::Kind::kArrived && event.cause) ++tallies.arrivals[*event.cause];
  }
}

Tallies talliesUnder(const Settings& settings, const WorldState& state) {
  Tallies tallies = state.progress.tallies;
  if (settings.dt != state.model->settings.dt) {
    tallies.dt_set_at_time = state.time();
    tallies.dt_set_at_tick = state.progress.tick;
  }
  if (settings.field != state.model->settings.field) tallies.covered_cells.clear();
  std::erase_if(tallies.lines, [&](const auto& line) {
    return std::ranges::count(settings.gauges, line.first, &Gauge::name) == 0;
  });
  std::erase_if(tallies.arrivals, [&](const auto& goal) {
    return std::ranges::count(settings.scenery.goals, goal.first, &Goal::id) == 0;
  });
  std::erase_if(tallies.turn_rates, [&](const auto& rate) {
    const std::string& name = rate.first;
    return !name.empty() && std::ranges::count(settings.species, name, &Species::name) == 0;
  });
  return tallies;
}

std::span<const MetricSpec> placeMetricSpecs() { return kPlaceSpecs; }

void appendPlaceColumns(const Settings& settings, std::vector<MetricColumn>& columns) {
  const auto append = [&](const std::string& place, std::initializer_list<PlaceMetric> metrics) {
    for (const PlaceMetric metric : metrics)
      columns.push_back({columnName(metric, place), &kPlaceSpecs[metric]});
  };
  for (const Gauge& gauge : settings.gauges) {
    gauge.line ? append(gauge.name, {kCrossed, kFlow, kForward, kBackward})
               : append(gauge.name, {kCount, kDensity, kSpeed});
  }
  std::set<std::string> seen;
  for (const std::string& label : goalLabels(settings.scenery.goals)) {
    if (seen.insert(label).second) append(label, {kArrived});
  }
  if (settings.field.cell_size)
    columns.push_back({std::string(kPlaceSpecs[kCovered].name), &kPlaceSpecs[kCovered]});
}

std::map<std::string, double> measurePlaces(const WorldState& state) {
  const Settings& settings = state.model->settings;
  const Tallies& tallies = state.progress.tallies;
  std::map<std::string, double> values;
  for (const Gauge& gauge : settings.gauges) {
    if (gauge.line) measureLine(gauge.name, tallies, values);
  }
  if (!settings.gauges.empty()) measureAreas(state, values);
  if (state.field.exists())
    values[std::string(kPlaceSpecs[kCovered].name)] = state.field.shareIn(tallies.covered_cells);
  const Names labels = goalLabels(settings.scenery.goals);
  for (size_t i = 0; i < labels.size(); ++i) {
    const auto found = tallies.arrivals.find(settings.scenery.goals[i].id);
    values[columnName(kArrived, labels[i])] +=
        found == tallies.arrivals.end() ? 0 : static_cast<double>(found->second);
  }
  return values;
}

Names goalLabels(const std::vector<Goal>& goals) {
  std::map<std::string, int> sharing, numbered;
  for (const Goal& goal : goals) ++sharing[goal.name.value_or("")];
  Names labels;
  for (const Goal& goal : goals) {
    const std::string name = goal.name.value_or(""), number = std::to_string(++numbered[name]);
    labels.push_back(goal.label.value_or(sharing[name] == 1 ? name : name + "_" + number));
  }
  return labels;
}

double sizeOf(const Shape& shape, int dimensions) {
  if (shape.kind == Shape::Kind::kBall) {
    const double disc = std::numbers::pi * shape.radius * shape.radius;
    return dimensions == 2 ? disc : disc * shape.radius * 4 / 3;
  }
  if (shape.kind == Shape::Kind::kBox) {
    const Vec3 sides = shape.box.max - shape.box.min;
    return sides.x * sides.y * (dimensions == 2 ? 1 : sides.z);
  }
  double twice = 0;
  for (size_t i = 2; i < shape.points.size(); ++i)
    twice += cross(shape.points[i - 1] - shape.points[0], shape.points[i] - shape.points[0]).z;
  return std::abs(twice) / 2;
}

}  // namespace flockd
