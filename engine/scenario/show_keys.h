#pragma once

#include "engine/scenario/key.h"

// The keys of a drone show. Each function throws InputError.
namespace flockd {

// Of pads and of a drawing's points, in min_distance. From about 1.45 on, ways can be straight.
constexpr double kUsualSpacing = 1.5;

Keys<Settings> showKeys();

// Whether the keys of a scenario have a show.
bool hasShow(const Json& keys);

// The defaults that a show gives other keys, as an object with dotted names.
const Json& showDefaults();

// Reads the sequence, fills in the defaults, and checks the show against the other keys.
void readShow(const Json* sequence, Settings& settings);

// Checks it against the figures and the rules, and gives the agents their lights.
void finishShow(Settings& settings);

// Where the middle of a figure's lower edge is, if the figure has no center.
Vec3 footOfFigures(const Settings& settings);

}  // namespace flockd
