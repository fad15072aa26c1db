#pragma once

#include <array>
#include <cstdint>

#include "common/vec3.h"
#include "engine/sim/column.h"
#include "engine/sim/space.h"

namespace flockd {

// Agents, one column for each property. A column that the world has no use for is empty.
struct Agents {
  Column<uint32_t> id;
  Column<uint32_t> species;                  // an index into Settings::species
  std::array<Column<uint32_t>, 3> position;  // fractions of the world: see Space
  std::array<Column<float>, 3> velocity;
  Column<float> energy;       // from 0 to 1
  Column<uint32_t> waypoint;  // how many of its species' waypoints it has passed
  Column<uint32_t> party;     // companions share this number

  size_t size() const { return id.size(); }
  bool hasDepth() const { return !position[2].empty(); }

  Place placeOf(size_t i) const {
    return {position[0][i], position[1][i], hasDepth() ? position[2][i] : 0};
  }
  Vec3f velocityOf(size_t i) const {
    return {velocity[0][i], velocity[1][i], hasDepth() ? velocity[2][i] : 0};
  }
};

// Calls visit(name, column...) with the matching column of each table, empty ones too.
template <class Visit, class... Tables>
void forEachColumn(Visit visit, Tables&... tables) {
  visit("id", tables.id...);
  visit("species", tables.species...);
  visit("x", tables.position[0]...);
  visit("y", tables.position[1]...);
  visit("z", tables.position[2]...);
  visit("vx", tables.velocity[0]...);
  visit("vy", tables.velocity[1]...);
  visit("vz", tables.velocity[2]...);
  visit("energy", tables.energy...);
  visit("waypoint", tables.waypoint...);
  visit("party", tables.party...);
}

}  // namespace flockd
