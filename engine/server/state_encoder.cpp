#include "engine/server/state_encoder.h"

#include <fmt/core.h>

#include <chrono>

#include "common/error.h"
#include "common/json.h"
#include "engine/sim/state/model.h"
#include "engine/sim/world.h"
#include "protocol/snapshot.h"

namespace flockd {
namespace {

// One column of all the tables, each value passed through `convert`.
template <class T, class Select, class Convert = std::identity>
auto joinedColumn(flatbuffers::FlatBufferBuilder& builder, const std::vector<const Agents*>& tables,
                  Select select, Convert convert = {}) {
  size_t count = 0;
  for (const Agents* table : tables) count += select(*table).size();
  T* out = nullptr;
  const auto column = builder.CreateUninitializedVector(count, &out);
  for (const Agents* table : tables) out = std::ranges::transform(select(*table), out, convert).out;
  return column;
}

auto namedColumns(flatbuffers::FlatBufferBuilder& builder, const World& world) {
  std::vector<const Agents*> tables = world.tables();
  std::erase_if(tables, [](const Agents* table) { return table->size() == 0; });
  std::vector<flatbuffers::Offset<wire::NamedColumn>> columns;
  for (const std::string& name : world.model()->columns.named) {
    const auto values = joinedColumn<float>(
        builder, tables, [&](const Agents& table) -> auto& { return *table.find(name); });
    columns.push_back(wire::CreateNamedColumn(builder, builder.CreateString(name), values));
  }
  return columns.empty() ? decltype(builder.CreateVector(columns))()
                         : builder.CreateVector(columns);
}

}  // namespace

size_t stateBytes(const World& world) {
  // The encoded positions take twice the space of their columns.
  size_t bytes = (1 << 12) + world.count() * world.space().dimensions() * sizeof(uint32_t);
  for (const Agents* table : world.tables()) {
    forEachColumn(
        [&](auto /*name*/, const auto& column) { bytes += std::span(column).size_bytes(); },
        *table);
  }
  return bytes;
}

flatbuffers::DetachedBuffer encodeState(const World& world) {
  const Space space = world.space();
  const std::vector<const Agents*> tables = world.tables();
  // A builder that has to grow is many times slower.
  flatbuffers::FlatBufferBuilder builder(stateBytes(world));

  const auto id = joinedColumn<uint32_t>(builder, tables, std::mem_fn(&Agents::id));
  const auto species = joinedColumn<uint32_t>(builder, tables, std::mem_fn(&Agents::species));
  std::array<flatbuffers::Offset<flatbuffers::Vector<double>>, 3> position;
  std::array<flatbuffers::Offset<flatbuffers::Vector<float>>, 3> velocity;
  std::vector<double> sides, corner;
  for (int axis = 0; axis < 3; ++axis) {
    const double origin = space.origin()[axis];
    position[axis] = joinedColumn<double>(
        builder, tables, [&](const Agents& table) -> auto& { return table.position[axis]; },
        [&](uint32_t fraction) { return origin + space.coordinate(axis, fraction); });
    velocity[axis] = joinedColumn<float>(
        builder, tables, [&](const Agents& table) -> auto& { return table.velocity[axis]; });
    if (axis >= space.dimensions()) continue;
    sides.push_back(space.size()[axis]);
    corner.push_back(origin);
  }
  const auto energy = joinedColumn<float>(builder, tables, std::mem_fn(&Agents::energy));
  const auto waypoint = joinedColumn<uint32_t>(builder, tables, std::mem_fn(&Agents::waypoint));
  const auto party = joinedColumn<uint32_t>(builder, tables, std::mem_fn(&Agents::party));
  const auto named = namedColumns(builder, world);
  std::vector<std::string> names;
  for (const Species& kind : world.settings().species) names.push_back(kind.name);
  const auto species_names = builder.CreateVectorOfStrings(names);
  const auto world_sides = builder.CreateVector(sides);
  const auto world_corner = builder.CreateVector(corner);
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  wire::FinishSnapshotBuffer(
      builder, wire::CreateSnapshot(builder, world.tick(), id, species, position[0], position[1],
                                    position[2], velocity[0], velocity[1], velocity[2],
                                    species_names, world_sides, space.wraps(), kSnapshotFormat,
                                    now / std::chrono::microseconds(1), energy, waypoint, party,
                                    named, world_corner));
  return builder.Release();
}

bool fitsInState(const World& world) {
  return world.count() <= kMaxAgentsInState && stateBytes(world) < FLATBUFFERS_MAX_BUFFER_SIZE;
}

Json snapshotReply(const World& world) {
  if (!fitsInState(world)) {
    throw InputError(
        "limit",
        fmt::format(
            "a snapshot holds at most {} agents and 2 GB, and the world has {} agents; use `save`",
            kMaxAgentsInState, world.count()));
  }
  const flatbuffers::DetachedBuffer state = encodeState(world);
  Json reply;
  reply["snapshot"] = Json::binary(std::vector(state.data(), state.data() + state.size()));
  return reply;
}

}  // namespace flockd
