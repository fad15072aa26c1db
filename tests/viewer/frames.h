#pragma once

#include <cmath>
#include <vector>

#include "protocol/view/frame.h"
#include "protocol/view/view_generated.h"

namespace flockd::viewer {

// Writes frames of the viewers' topic by hand, so that a test needs no simulation.
struct FrameDraft {
  struct Agent {
    uint32_t id = 0;
    Vec3 position, velocity;
    uint8_t energy = 255;
  };

  static constexpr float kTopSpeed = 4;

  std::vector<uint8_t> bytes() const {
    flatbuffers::FlatBufferBuilder builder;
    std::vector<flatbuffers::Offset<view::Group>> groups;
    uint64_t count = 0;
    for (uint32_t index = 0; index < species.size(); ++index) {
      groups.push_back(writeGroup(builder, index));
      count += species[index].size();
    }
    const view::Point origin(0, 0, 0), size(world.x, world.y, world.z);
    const std::vector<view::Attractor> attractors;
    const std::vector<view::Food> food;
    view::FinishFrameBuffer(
        builder, view::CreateFrameDirect(builder, format, tick, count, 0, 0, false, true, 1, &size,
                                         &origin, &size, &groups, &attractors, &food));
    return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
  }

  flatbuffers::Offset<view::Group> writeGroup(flatbuffers::FlatBufferBuilder& builder,
                                              uint32_t index) const {
    std::vector<uint16_t> position[3];
    std::vector<int8_t> velocity[3];
    std::vector<uint32_t> ids;
    std::vector<uint8_t> energies;
    for (const Agent& agent : species[index]) {
      for (int axis = 0; axis < (world.z > 0 ? 3 : 2); ++axis) {
        position[axis].push_back(agent.position[axis] / world[axis] * kViewPositionSteps);
        velocity[axis].push_back(
            std::lround(agent.velocity[axis] / kTopSpeed * kViewVelocitySteps));
      }
      ids.push_back(agent.id);
      energies.push_back(agent.energy);
    }
    return view::CreateGroupDirect(builder, index, ids.size(), kTopSpeed, &position[0],
                                   &position[1], &position[2], &velocity[0], &velocity[1],
                                   &velocity[2], &ids, &energies);
  }

  std::vector<std::vector<Agent>> species;
  Vec3 world{1000, 700, 0};
  uint64_t tick = 0;
  uint32_t format = kViewFormat;
};

}  // namespace flockd::viewer
