// A flock inside another program: no daemon and no sockets.
#include <iostream>

#include "common/json.h"
#include "engine/control/run.h"

int main() {
  flockd::Run run(flockd::parseJson(R"({"count": 200, "world": [800, 600]})"));
  run.apply({{"cmd", "set"}, {"values", {{"weights.cohesion", 0.8}}}});
  for (int frame = 0; frame < 100; ++frame) run.step();

  const flockd::Agents boids = run.world().agents();
  const flockd::Vec3 first = run.world().space().point(boids.placeOf(0));
  std::cout << boids.size() << " boids, the first at " << first.x << ", " << first.y << '\n'
            << "state_hash " << run.stateHash() << '\n';
}
