#pragma once

#include <flatbuffers/flatbuffers.h>

#include "common/json_fwd.h"

namespace flockd {

class World;

// The memory that encodeState() takes.
size_t stateBytes(const World& world);

bool fitsInState(const World& world);

// The reply to `snapshot`. Throws InputError for a world that does not fit.
Json snapshotReply(const World& world);

// A message of the topic `state`: see protocol/snapshot.fbs.
flatbuffers::DetachedBuffer encodeState(const World& world);

}  // namespace flockd
