#pragma once

#include <flatbuffers/flatbuffers.h>

namespace flockd {

class World;

// The memory that encodeState() takes.
size_t stateBytes(const World& world);

// A message of the topic `state`: see protocol/snapshot.fbs.
flatbuffers::DetachedBuffer encodeState(const World& world);

}  // namespace flockd
