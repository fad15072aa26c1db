#include "tests/sim/reference.h"

#include <gmock/gmock.h>

#include "common/random.h"

namespace flockd {
namespace {

template <class T>
T pick(Random& random, std::initializer_list<T> choices) {
  return choices.begin()[random.below(choices.size())];
}

Json randomSpecies(Random& random, const char* law) {
  const double sight = random.uniform(5, 80), speed = pick(random, {3.0, 3.0, 0.5, 250.0});
  const bool can_stand = std::string_view(law) == "reynolds" || std::string_view(law) == "linear";
  Json keys{{"law", law},
            {"perception_radius", sight},
            {"max_speed", speed},
            {"min_speed", speed * pick(random, {0.0, 0.5})},
            {"max_force", speed * pick(random, {0.02, 0.3})},
            {"start_speed", speed * pick(random, {1.0, 1.0, 0.4, can_stand ? 0 : 0.1})},
            {"count", pick(random, {0, 1, 2, 17, 90, 200})},
            {"weights",
             {{"separation", random.uniform(0, 2)},
              {"alignment", random.uniform(0, 2)},
              {"cohesion", random.uniform(0, 2)}}}};
  for (const char* radius : {"separation_radius", "alignment_radius", "cohesion_radius"}) {
    if (random.below(3) == 0) keys[radius] = sight * random.uniform(0.2, 1.5);
  }
  if (random.below(3) == 0) keys["fov"] = random.uniform(20, 350);
  if (random.below(3) == 0) keys["max_turn_rate"] = random.uniform(0.5, 100);
  return keys;
}

Json randomScene(uint32_t seed, std::initializer_list<const char*> laws, int species) {
  Random random(seed, 0, 0, 0);
  Json scene{{"seed", seed},
             {"dt", pick(random, {1.0, 1.0, 0.1, 2.0})},
             {"boundary_margin", random.uniform(5, 100)},
             {"boundary_mode", pick(random, {"wrapping", "wrapping", "bounce", "clamp", "soft"})}};
  for (uint32_t axis = 0, axes = 2 + random.below(2); axis < axes; ++axis) {
    scene["world"].push_back(pick(random, {20.0, 105.0, 300.0, 900.0}) * random.uniform(1, 1.2));
  }
  for (int i = 0; i < species; ++i) {
    scene["species"].push_back(randomSpecies(random, pick(random, laws)));
    scene["species"].back()["name"] = std::to_string(i);
    if (random.below(2) == 0)
      scene["species"].back()["flocks_with"] = Json::array({std::to_string(i), "0"});
  }
  return scene;
}

// Many short rows, and a few far-sighted agents among many others.
Json scatteredScene(uint32_t seed) {
  Json scene = randomScene(seed, {"reynolds"}, 0);
  const double side = scene["world"].size() == 2 ? 20'000 : 1500;
  for (Json& length : scene["world"]) length = side * (seed % 2 == 0 ? 1 : 0.1);
  scene["perception_radius"] = 60;
  scene["species"] = R"([{"name": "many", "count": 700},
      {"name": "few", "count": 12, "perception_radius": 130, "flocks_with": ["many"]}])"_j;
  return scene;
}

// The engine makes a few steps first, so that the one compared starts from a mended sort.
void expectAgreement(const std::function<Json(uint32_t)>& scene_of, uint32_t scenes) {
  size_t compared = 0, ties = 0;
  for (uint32_t seed = 1; seed <= scenes; ++seed) {
    const Json scene = scene_of(seed);
    flockd::Run run(scene);
    // Clamped agents soon share a corner, where the ids decide.
    advance(run, scene["boundary_mode"] == "clamp" ? 0 : static_cast<int>(seed % 4));
    const Settings& settings = run.world().settings();
    const std::vector<Expected> expected = referenceStep(settings, bodiesOf(run));
    run.step();
    const std::vector<Body> actual = bodiesOf(run);
    ASSERT_EQ(actual.size(), expected.size());
    for (size_t i = 0; i < actual.size(); ++i) {
      ++(expected[i].on_a_tie ? ties : compared);
      if (expected[i].on_a_tie) continue;
      const Body& body = expected[i].body;
      const double tolerance = 1e-4 * settings.species[body.species].max_speed;
      const Vec3 position = settings.space().imageNear(actual[i].position, body.position);
      ASSERT_LE(length(actual[i].velocity - body.velocity), tolerance)
          << "agent " << i << " of " << toText(scene);
      ASSERT_LE(length(position - body.position), tolerance * settings.dt)
          << "agent " << i << " of " << toText(scene);
    }
  }
  EXPECT_GT(compared, 30 * scenes);
  EXPECT_LT(ties, compared / 50);
}

void expectAgreement(std::initializer_list<const char*> laws, int species, uint32_t scenes) {
  expectAgreement([&](uint32_t seed) { return randomScene(seed, laws, species); }, scenes);
}

TEST(Reference, ScatteredAgentsAgreeWithAllPairs) { expectAgreement(scatteredScene, 10); }
TEST(Reference, ReynoldsAgreesWithAllPairs) { expectAgreement({"reynolds"}, 1, 300); }
TEST(Reference, LinearAgreesWithAllPairs) { expectAgreement({"linear"}, 1, 80); }
TEST(Reference, VicsekAgreesWithAllPairs) { expectAgreement({"vicsek"}, 1, 80); }
TEST(Reference, CouzinAgreesWithAllPairs) { expectAgreement({"couzin"}, 1, 80); }
TEST(Reference, MixedSpeciesAgreeWithAllPairs) {
  expectAgreement({"reynolds", "reynolds", "reynolds", "linear", "vicsek", "couzin"}, 4, 60);
}

}  // namespace
}  // namespace flockd
