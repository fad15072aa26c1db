#include "tests/sim/worlds.h"

#include "common/error.h"
#include "engine/scenario/scenario.h"

namespace flockd {

Run runWith(const Json& scenario, const std::vector<Body>& bodies) {
  const Space space = settingsOf(scenario).space();
  Agents agents;
  agents.resize(bodies.size(), {.depth = space.dimensions() == 3});
  for (uint32_t id = 0; id < bodies.size(); ++id) {
    agents.set(id, {id, bodies[id].species, space.place(bodies[id].position),
                    bodies[id].velocity.as<float>()});
  }
  return {scenario, agents, 0};
}

std::vector<Body> bodiesOf(const Run& run) {
  const Agents agents = run.world().agents();
  const Space space = run.world().space();
  std::vector<Body> bodies;
  for (size_t i = 0; i < agents.size(); ++i) {
    bodies.push_back(
        {space.point(agents.placeOf(i)), agents.velocityOf(i).as<double>(), agents.species[i]});
  }
  return bodies;
}

void advance(Run& run, int steps) {
  for (int step = 0; step < steps; ++step) run.step();
}

Json send(Run& run, std::string_view command) { return run.apply(parseJson(command)); }

double metric(Run& run, const char* name, const char* species) {
  const Json reply = send(run, R"({"cmd": "metrics"})");
  return (species != nullptr ? reply.at("species").at(species) : reply.at("metrics")).at(name);
}

std::string refusalOf(const std::function<void()>& act) {
  try {
    act();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace flockd
