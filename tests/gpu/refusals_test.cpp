#include <gmock/gmock.h>

#include "engine/gpu/devices.h"
#include "engine/sim/execution/abandon.h"
#include "engine/sim/state/model.h"
#include "tests/gpu/twins.h"

namespace flockd {
namespace {

using testing::HasSubstr;

// The tested device, to be changed in one way.
struct Altered : Device {
  std::string_view name() const override { return "altered"; }
  uint64_t roomFor(const Columns& columns) const override { return real.roomFor(columns); }
  std::string unsupported(const Model& model) const override { return real.unsupported(model); }
  std::unique_ptr<DeviceAgents> makeAgents(size_t populations) const override {
    return real.makeAgents(populations);
  }

  const Device& real = *testedDevice().device;
};

TEST(DeviceRefuses, WhatItCannotComputeByName) {
  for (const auto& [text, name] :
       {std::pair{R"({"law": "pedestrian", "count": 9})", "the law 'pedestrian'"},
        {R"({"waypoints": [[9, 9]]})", "'waypoints'"},
        {R"({"max_speed": {"min": 3, "max": 4}})", "a spread of 'max_speed'"},
        {R"({"start_delay": 2})", "'start_delay'"},
        {R"({"zones": [{"shape": "circle", "center": [9, 9], "radius": 9, "speed_factor": 0.5}]})",
         "'zones'"},
        {R"({"gauges": [{"name": "door", "line": [[9, 9], [9, 20]]}]})", "'gauges'"},
        {R"({"mass": 1, "body_radius": 1})", "'mass'"},
        {R"({"body_radius": 1})", "'body_radius'"},
        {R"({"catchers": 2})", "'catchers'"},
        {R"({"own_goal": {"shape": "circle", "center": [9, 9], "radius": 9}})", "'own_goal'"},
        {R"({"field": {"cell_size": 10}})", "'field'"},
        {R"({"safety": {"min_distance": 1}})", "'safety'"},
        {R"({"sensing": {"loss": 0.1}})", "'sensing.loss'"}}) {
    const Json scenario = parseJson(text);
    EXPECT_THAT(refusalOf([&] { flockd::Run(scenario, testedDevice()); }), HasSubstr(name));
  }
}

TEST(DeviceRefuses, ACommandForSuchAThingAndGoesOn) {
  Twins twins(Json::object());
  twins.step(3);
  EXPECT_THAT(refusalOf([&] {
                send(twins.there, R"({"cmd": "set", "values": {"sensing.delay_ticks": 2}})");
              }),
              HasSubstr("'sensing.delay_ticks'"));
  twins.step(3);
  twins.compare();
}

// Passing over it would give another run than the processor's.
TEST(DeviceRefuses, TheTickWhoseTimelineAsksForSuchAThing) {
  Twins twins(R"({"timeline": [{"tick": 3, "cmd": "set", "values": {"sensing.loss": 0.5}}]})"_j);
  twins.step(2);
  EXPECT_THAT(refusalOf([&] { twins.there.step(); }), HasSubstr("'sensing.loss'"));
  twins.compare();
}

TEST(DeviceRefuses, MoreAgentsThanItsMemoryHolds) {
  struct : Altered {
    uint64_t roomFor(const Columns& /*columns*/) const override { return 500; }
  } small;
  const Hardware hardware(Simd::kAvx512, &small);
  const auto no_room = HasSubstr("room for 500");
  EXPECT_THAT(refusalOf([&] { flockd::Run({{"count", 501}}, hardware); }), no_room);
  flockd::Run run({{"count", 490}}, hardware);
  run.step();
  for (const char* command :
       {R"({"cmd": "spawn", "count": 11})", R"({"cmd": "set", "values": {"count": 501}})"})
    EXPECT_THAT(refusalOf([&] { send(run, command); }), no_room);
  send(run, R"({"cmd": "add_source",
                "source": {"shape": "circle", "center": [50, 50], "radius": 9, "rate": 4}})");
  EXPECT_THAT(refusalOf([&] { advance(run, 9); }), no_room);
  EXPECT_EQ(run.world().agents().size(), 498);
}

TEST(DeviceRefuses, ToRunIfItsResultsDiffer) {
  struct : Altered {
    std::unique_ptr<DeviceAgents> makeAgents(size_t populations) const override {
      std::unique_ptr<DeviceAgents> agents = real.makeAgents(populations);
      Agents stowaway;
      stowaway.resize(1, {.energy = true});
      stowaway.set(0, {.id = 9999});
      agents->add(0, stowaway);
      return agents;
    }
  } faulty;
  EXPECT_THAT(refusalOf([&] { requireSameBits(faulty); }), HasSubstr("results as the CPU"));
  EXPECT_EQ(refusalOf([&] { requireSameBits(Altered()); }), "accepted");
}

TEST(DeviceRefuses, AnAbandonedStepWhichLeavesNoTrace) {
  Twins twins(Json::object());
  twins.step(3);
  const std::atomic<bool> abandon = true;
  EXPECT_FALSE(unlessAbandoned(&abandon, [&] { twins.there.step(); }));
  twins.step(3);
  twins.compare();
}

}  // namespace
}  // namespace flockd
