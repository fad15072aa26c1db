#include "engine/server/view/view_encoder.h"

#include <algorithm>
#include <chrono>
#include <numeric>

#include "engine/control/run.h"
#include "engine/server/view/task_scenery.h"
#include "engine/server/view/view_selection.h"
#include "protocol/view/frame.h"
#include "protocol/view/topic.h"
#include "protocol/view/view_generated.h"

namespace flockd {
namespace {

// The columns of every group, one group after another.
struct ViewColumns {
  std::array<std::vector<uint16_t>, 3> position;
  std::array<std::vector<int8_t>, 3> velocity;
  std::vector<uint32_t> id;
  std::vector<uint8_t> energy, body_radius;
  std::vector<std::vector<uint8_t>> states;
};

using Range = std::array<double, 2>;

Range rangeOfState(const ViewSelection& selection, const Settings& settings, size_t column) {
  if (const std::optional<Range>& own = settings.states[column].range) return *own;
  float low = 0, high = 1;
  for (const ViewSelection::Table& table : selection.tables()) {
    for (const uint32_t row : table.rows()) {
      low = std::min(low, table.agents->named[column].values[row]);
      high = std::max(high, table.agents->named[column].values[row]);
    }
  }
  return {low, high};
}

float topSpeedOf(const Species& species, const Settings& settings) {
  const auto top = static_cast<float>(
      std::max(species.max_speed * settings.highestSpeedFactor(), species.start_speed));
  return top > 0 ? top : 1;
}

void sizeColumns(ViewColumns& columns, const ViewSelection& selection, const Settings& settings) {
  const int dimensions = settings.space().dimensions();
  const size_t size = std::reduce(selection.chosen().begin(), selection.chosen().end());
  const bool has_energy = std::ranges::any_of(
      selection.tables(), [](const auto& table) { return !table.agents->energy.empty(); });
  for (int axis = 0; axis < 3; ++axis) {
    columns.position[axis].resize(axis < dimensions ? size : 0);
    columns.velocity[axis].resize(axis < dimensions ? size : 0);
  }
  columns.id.resize(size <= kMostViewIds ? size : 0);
  columns.energy.resize(has_energy ? size : 0);
  const bool has_own_sizes = std::ranges::any_of(selection.tables(), [](const auto& table) {
    return table.agents->find("body_radius") != nullptr;
  });
  columns.body_radius.resize(has_own_sizes ? size : 0);
  columns.states.resize(settings.states.size());
  for (std::vector<uint8_t>& state : columns.states) state.resize(size);
}

// Copies from[rows[i]] to to[slots[i]], converted. One column at a time keeps the loop tight.
template <class From, class To, class Convert>
void gather(const Column<From>& from, std::span<const uint32_t> rows, const uint32_t* slots,
            std::vector<To>& to, Convert convert) {
  if (to.empty()) return;
  inParallel(rows.size(), kViewBlock, [&](size_t begin, size_t end) {
    const From* source = from.data();
    To* target = to.data();
    for (size_t i = begin; i < end; ++i) target[slots[i]] = convert(source[rows[i]], i);
  });
}

}  // namespace

struct ViewEncoder::Workspace {
  void fillColumns(const Settings& settings, const ViewWindow& window);
  void fillFrom(const ViewSelection::Table& table, const ViewWindow& window);
  void fillSizes(const ViewSelection::Table& table, const Settings& settings);
  void fillStates(const ViewSelection::Table& table);
  auto writeGroups(const Settings& settings);
  auto writeStates(const Settings& settings);

  ViewSelection selection;
  ViewColumns columns;
  std::vector<uint32_t> slots;  // where each row of the table in hand goes
  std::vector<float> scales;    // from its velocity to steps
  std::vector<Range> ranges;    // of each state
  std::vector<uint8_t> states;  // of the group in hand
  flatbuffers::FlatBufferBuilder builder;
};

void ViewEncoder::Workspace::fillColumns(const Settings& settings, const ViewWindow& window) {
  sizeColumns(columns, selection, settings);
  ranges.resize(settings.states.size());
  for (size_t column = 0; column < ranges.size(); ++column)
    ranges[column] = rangeOfState(selection, settings, column);
  std::vector<uint32_t> next_slot(settings.species.size());
  std::exclusive_scan(selection.chosen().begin(), selection.chosen().end(), next_slot.begin(), 0U);
  std::vector<float> scale_of;
  for (const Species& species : settings.species) {
    scale_of.push_back(static_cast<float>(kViewVelocitySteps) / topSpeedOf(species, settings));
  }

  for (const ViewSelection::Table& table : selection.tables()) {
    slots.resize(table.rows().size());
    scales.resize(table.rows().size());
    for (size_t i = 0; i < slots.size(); ++i) {
      const uint32_t species = table.speciesOf(table.rows()[i]);
      slots[i] = next_slot[species]++;
      scales[i] = scale_of[species];
    }
    fillFrom(table, window);
    fillSizes(table, settings);
    fillStates(table);
  }
}

void ViewEncoder::Workspace::fillFrom(const ViewSelection::Table& table, const ViewWindow& window) {
  const Agents& agents = *table.agents;
  const auto copy = [&](const auto& from, auto& to, auto convert) {
    gather(from, table.rows(), slots.data(), to, convert);
  };
  const auto velocity_steps = [scale = scales.data()](float velocity, size_t i) {
    constexpr auto kMost = static_cast<float>(kViewVelocitySteps);
    // Shifted to be positive, so that truncation rounds to the nearest.
    const float shifted = std::min(std::max(velocity * scale[i], -kMost), kMost) + 128.5F;
    return static_cast<int8_t>(static_cast<int>(shifted) - 128);
  };
  for (int axis = 0; axis < 3; ++axis) {
    copy(agents.position[axis], columns.position[axis],
         [range = window[axis]](uint32_t fraction, size_t) { return range.steps(fraction); });
    copy(agents.velocity[axis], columns.velocity[axis], velocity_steps);
  }
  copy(agents.id, columns.id, [](uint32_t id, size_t) { return id; });
  if (agents.energy.empty()) {
    copy(agents.id, columns.energy, [](uint32_t, size_t) { return uint8_t{255}; });
  } else {
    copy(agents.energy, columns.energy, [](float energy, size_t) {
      return static_cast<uint8_t>(std::clamp(energy, 0.0F, 1.0F) * 255);
    });
  }
}

void ViewEncoder::Workspace::fillSizes(const ViewSelection::Table& table,
                                       const Settings& settings) {
  const Column<float>* radii = table.agents->find("body_radius");
  if (radii == nullptr) return;
  gather(*radii, table.rows(), slots.data(), columns.body_radius, [&](float radius, size_t i) {
    const double largest = settings.species[table.speciesOf(table.rows()[i])].body_radius;
    return static_cast<uint8_t>(radius < largest ? std::lround(255 * radius / largest) : 255);
  });
}

void ViewEncoder::Workspace::fillStates(const ViewSelection::Table& table) {
  for (size_t column = 0; column < ranges.size() && !table.rows().empty(); ++column) {
    gather(table.agents->named[column].values, table.rows(), slots.data(), columns.states[column],
           [range = ranges[column]](float value, size_t) {
             const double share = std::clamp((value - range[0]) / (range[1] - range[0]), 0.0, 1.0);
             return static_cast<uint8_t>(255 * share);
           });
  }
}

auto ViewEncoder::Workspace::writeStates(const Settings& settings) {
  std::vector<flatbuffers::Offset<view::State>> all;
  for (const StateColumn& state : settings.states) {
    const auto [low, high] = ranges[all.size()];
    all.push_back(
        view::CreateStateDirect(builder, state.name.c_str(), low, high, state.range.has_value()));
  }
  return all.empty() ? decltype(builder.CreateVector(all))() : builder.CreateVector(all);
}

auto ViewEncoder::Workspace::writeGroups(const Settings& settings) {
  std::vector<flatbuffers::Offset<view::Group>> groups;
  size_t first = 0;
  for (uint32_t species = 0; species < settings.species.size(); ++species) {
    const size_t size = selection.chosen()[species];
    if (size == 0) continue;
    const auto write = [&]<class T>(const std::vector<T>& column) {
      return column.empty() ? flatbuffers::Offset<flatbuffers::Vector<T>>()
                            : builder.CreateVector(column.data() + first, size);
    };
    states.clear();
    for (const std::vector<uint8_t>& column : columns.states)
      states.insert(states.end(), column.data() + first, column.data() + first + size);
    const auto state = states.empty() ? 0 : builder.CreateVector(states);
    const auto& [x, y, z] = columns.position;
    const auto& [vx, vy, vz] = columns.velocity;
    groups.push_back(view::CreateGroup(builder, species, selection.inRegion()[species],
                                       topSpeedOf(settings.species[species], settings), write(x),
                                       write(y), write(z), write(vx), write(vy), write(vz),
                                       write(columns.id), write(columns.energy),
                                       write(columns.body_radius), state));
    first += size;
  }
  return builder.CreateVector(groups);
}

ViewEncoder::ViewEncoder() : workspace_(std::make_unique<Workspace>()) {}
ViewEncoder::~ViewEncoder() = default;

std::span<const uint8_t> ViewEncoder::encode(const Run& run, std::string_view topic, bool paused) {
  const World& world = run.world();
  const Settings& settings = world.settings();
  const std::optional<Box> wanted = viewRegion(topic, settings.world);
  if (!wanted) return {};

  const ViewWindow window = viewWindow(*wanted, world.space());
  workspace_->selection.choose(world, window);
  workspace_->fillColumns(settings, window);

  std::vector<view::Attractor> attractors;
  for (const Attractor& one : world.things().attractors) {
    attractors.emplace_back(wirePoint(one.position), one.strength, one.radius);
  }
  std::vector<view::Food> food;
  for (const Food& one : world.things().food) {
    food.emplace_back(wirePoint(one.position), static_cast<double>(one.amount));
  }

  flatbuffers::FlatBufferBuilder& builder = workspace_->builder;
  builder.Clear();
  const Box region = regionOf(window, world.space());
  const view::Point size = wirePoint(settings.world);
  const view::Point low = wirePoint(region.min), high = wirePoint(region.max);
  const auto now = std::chrono::duration_cast<std::chrono::microseconds>(
      std::chrono::system_clock::now().time_since_epoch());
  view::FinishFrameBuffer(
      builder, view::CreateFrame(
                   builder, kViewFormat, world.tick(), world.count(), run.revision(), now.count(),
                   paused, world.space().wraps(), settings.dt, &size, &low, &high,
                   workspace_->writeGroups(settings), builder.CreateVectorOfStructs(attractors),
                   builder.CreateVectorOfStructs(food), workspace_->writeStates(settings),
                   world.progress().tallies.timeAt(world.tick(), settings.dt),
                   writeOwnGoals(builder, world), writeField(builder, world)));
  return {builder.GetBufferPointer(), builder.GetSize()};
}

}  // namespace flockd
