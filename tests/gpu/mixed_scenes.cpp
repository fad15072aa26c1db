#include "tests/gpu/mixed_scenes.h"

#include "tests/sim/random_formulas.h"
#include "tests/sim/random_scenes.h"
#include "tests/sim/worlds.h"

namespace flockd {
namespace {

// Draws the parts of one scenario.
struct Parts {
  bool oneIn(uint32_t times) { return random.below(times) == 0; }
  double length() { return scene["world"][0].get<double>() * random.uniform(0.02, 0.2); }
  std::string species() { return std::to_string(random.below(scene["species"].size())); }

  Json point() {
    Json point;
    for (const Json& side : scene["world"]) point.push_back(side.get<double>() * random.uniform());
    return point;
  }

  Json ball() { return {{"shape", "circle"}, {"center", point()}, {"radius", length() / 4}}; }

  Json obstacle() {
    Json shape = ball();
    if (oneIn(3)) {
      shape = {{"shape", "box"}, {"min", point()}};
      for (size_t axis = 0; axis < scene["world"].size(); ++axis)
        shape["max"][axis] =
            shape["min"][axis].get<double>() + scene["world"][axis].get<double>() / 9;
    } else if (scene["world"].size() == 2 && oneIn(2)) {
      shape = {{"shape", "polygon"}, {"points", {point(), point(), point()}}};
    }
    if (oneIn(4)) shape["lifetime"] = 1 + random.below(9);
    return shape;
  }

  Json attractor() {
    return {{"position", point()},
            {"radius", 3 * length()},
            {"strength", random.uniform(-2, 2)},
            {"lifetime", 3 + random.below(30)}};
  }

  Json food() { return {{"position", point()}, {"amount", 1 + random.below(9)}}; }

  Json source() {
    Json source = ball();
    source.update({{"rate", random.uniform(0.2, 4)}, {"species", species()}});
    return source;
  }

  Json network() {
    Json layers;
    for (size_t inputs = 6; const size_t units : {3, 6}) {
      Json& layer = layers.emplace_back();
      for (size_t weight = 0; weight < units * (inputs + 1); ++weight)
        layer[weight / (inputs + 1)].push_back(random.uniform(-1, 1));
      inputs = units;
    }
    return {{"layers", layers}};
  }

  void addBehaviours(Json& keys) {
    if (keys["law"] == "neural") keys["network"] = network();
    const auto dimensions = static_cast<int>(scene["world"].size());
    if (keys["law"] == "formula") {
      keys["formula"] = randomRule(random, dimensions);
      if (oneIn(2))
        keys["force"] = randomVectorFormula(random, FormulaPlace::kForce, dimensions, 2).text;
    } else if (oneIn(6)) {
      keys["force"] = "v / (id != 1) * sin(p.x + t) / 9";  // with a fault
    }
    for (const char* relation : {"chases", "flees", "keeps_clear_of"}) {
      const std::string other = species();
      if (oneIn(3) && keys["name"] != other) keys[relation] = Json::array({other});
    }
    if (oneIn(2)) keys["noise"] = random.uniform(0, 2);
    if (oneIn(3)) keys["energy_use"] = random.uniform(0, 0.01);
    if (oneIn(4)) keys["home"] = point();
    if (oneIn(4)) keys["direction"] = point();
    if (oneIn(5)) keys["party_size"] = 3;
    if (oneIn(8)) keys["formation"] = "figure";
    if (oneIn(8)) keys["start"] = {{"shape", "circle"}, {"center", point()}, {"radius", 0}};
  }

  Random& random;
  const Json& scene;
};

}  // namespace

Json mixedScene(uint32_t seed) {
  Random random(seed, 1, 0, 0);
  const Json plain =
      seed % 10 == 0
          ? scatteredScene(seed)
          : randomScene(seed,
                        {"reynolds", "reynolds", "linear", "vicsek", "couzin", "neural", "formula"},
                        1 + static_cast<int>(seed % 4));
  if (seed % 10 == 0) return plain;
  Json scene = plain;
  Parts parts{random, plain};
  for (Json& keys : scene["species"]) parts.addBehaviours(keys);
  scene["figures"] = {
      {{"name", "figure"}, {"points", {parts.point(), parts.point(), parts.point()}}}};
  while (parts.oneIn(2)) scene["obstacles"].push_back(parts.obstacle());
  while (parts.oneIn(2)) scene["food"].push_back(parts.food());
  while (parts.oneIn(3)) scene["attractors"].push_back(parts.attractor());
  while (parts.oneIn(4)) scene["sources"].push_back(parts.source());
  if (parts.oneIn(6)) scene["sensing"] = {{"smoothing", 1}, {"max_acceleration", 0.2}};
  return scene;
}

Json randomCommand(Random& random, const Json& scene) {
  Parts parts{random, scene};
  const std::string keys = "species." + scene["species"][0]["name"].get<std::string>();
  const Json ids{random.below(9) + 9, random.below(9)};
  return pick<Json>(
      random, {{{"cmd", "spawn"}, {"count", 5}, {"position", parts.point()}},
               {{"cmd", "remove"}, {"ids", ids}},
               {{"cmd", "set"}, {"values", {{keys + ".noise", random.uniform()}}}},
               {{"cmd", "set"}, {"values", {{keys + ".perception_radius", 5 * parts.length()}}}},
               {{"cmd", "set"}, {"values", {{keys + ".count", random.below(50)}}}},
               {{"cmd", "set"}, {"values", {{"boundary_mode", "bounce"}}}},
               {{"cmd", "add_obstacle"}, {"obstacle", parts.obstacle()}},
               {{"cmd", "add_attractor"}, {"attractor", parts.attractor()}},
               {{"cmd", "add_food"}, {"food", parts.food()}},
               {{"cmd", "add_source"}, {"source", parts.source()}},
               {{"cmd", "inspect"}, {"agent_id", ids[0]}},
               {{"cmd", "observe"}, {"ids", ids}},
               {{"cmd", "act"},
                {"ids", ids},
                {"accelerations", {parts.point(), parts.point()}},
                {"add", parts.oneIn(2)}},
               {{"cmd", "act"}, {"ids", ids}, {"velocities", {parts.point(), parts.point()}}},
               {{"cmd", "reset"}}});
}

}  // namespace flockd
