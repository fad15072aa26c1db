#pragma once

#include "common/vec3.h"
#include "protocol/view/view_generated.h"

// The parts of a frame that learning tasks add. Each is null where the world has none.
namespace flockd {

class World;

inline view::Point wirePoint(Vec3 point) { return {point.x, point.y, point.z}; }

flatbuffers::Offset<flatbuffers::Vector<const view::OwnGoal*>> writeOwnGoals(
    flatbuffers::FlatBufferBuilder& builder, const World& world);

flatbuffers::Offset<view::Field> writeField(flatbuffers::FlatBufferBuilder& builder,
                                            const World& world);

}  // namespace flockd
