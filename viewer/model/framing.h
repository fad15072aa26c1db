#pragma once

#include "viewer/model/marks.h"

// Where a scenario's view puts the camera.
namespace flockd::viewer {

// Shows the box round the flock with some room, or the whole world if there is no flock.
void frameFlock(const ViewFrame& frame, double least_room, Camera& camera);

// Turns and moves the camera to where a scenario starts.
void frameFirst(const ViewFrame& frame, const Scene& scene, Camera& camera);

// The camera that keeps the flock in sight, for a view that asks for that.
Camera cameraOnFlock(const ViewFrame& frame, const Scene& scene, Camera camera);

}  // namespace flockd::viewer
