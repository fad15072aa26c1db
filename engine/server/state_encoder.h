#pragma once

#include <flatbuffers/flatbuffers.h>

namespace flockd {

class World;

// A message of the topic `state`: see protocol/snapshot.fbs.
flatbuffers::DetachedBuffer encodeState(const World& world);

}  // namespace flockd
