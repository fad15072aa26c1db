#pragma once

#include "viewer/session.h"

// The messages and help that are drawn over the world.
namespace flockd::viewer {

// Why there is nothing, or nothing new, to see.
void showTrouble(const Session& session);

void showNotices(Session& session);
void showToolHint(const Session& session);
void showDensityKey(const Session& session, double top);
void showHelp(const Session& session);

}  // namespace flockd::viewer
