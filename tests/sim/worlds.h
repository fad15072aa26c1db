#pragma once

#include <string_view>
#include <vector>

#include "common/json.h"
#include "engine/control/run.h"

// Small helpers for tests that set up a world and look at it.
namespace flockd {

struct Body {
  Vec3 position, velocity;
  uint32_t species = 0;
};

// The bodies get the ids 0, 1, 2...
Run runWith(const Json& scenario, const std::vector<Body>& bodies);

// In id order.
std::vector<Body> bodiesOf(const Run& run);

void advance(Run& run, int steps);
Json send(Run& run, std::string_view command);
double metric(Run& run, const char* name, const char* species = nullptr);

// The message of the InputError that `act` throws, or "accepted".
std::string refusalOf(const std::function<void()>& act);

inline Json operator""_j(const char* text, size_t size) { return parseJson({text, size}); }

}  // namespace flockd
