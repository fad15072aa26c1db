#pragma once

#include "viewer/draw/canvas.h"
#include "viewer/session.h"

// What steers the agent that is followed.
namespace flockd::viewer {

// Where it is drawn now, if there is one.
std::optional<Vec3> followedPosition(const Session& session);

// Its radii, neighbours and forces, in the world.
void drawInspection(const Session& session, const Canvas& canvas);

// The same data as numbers, which also serves as the legend.
void showInspectorCard(Session& session);

}  // namespace flockd::viewer
