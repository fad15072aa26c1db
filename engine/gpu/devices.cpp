#include "engine/gpu/devices.h"

#include <fmt/core.h>

#include "common/error.h"
#include "common/json.h"
#include "engine/control/run.h"

namespace flockd {

// kernels/device.cpp, as each of the two systems compiles it.
namespace on_cpu {
const Device& openDevice();
}
namespace on_cuda {
const Device& openDevice();
}

namespace {

// Each law and each kind of formula, in floats and in doubles.
constexpr std::string_view kMixedWorld = R"({
  "world": [400, 300], "noise": 0.2, "energy_use": 0.001, "food_radius": 40,
  "obstacles": [{"shape": "box", "min": [150, 100], "max": [220, 160]}],
  "attractors": [{"position": [60, 60], "radius": 90}],
  "food": [{"position": [300, 200]}, {"position": [40, 250]}],
  "species": [
    {"name": "reynolds", "count": 120, "flees": ["hawk"], "fov": 270},
    {"name": "linear", "count": 40, "law": "linear", "home": [100, 200], "max_turn_rate": 20},
    {"name": "vicsek", "count": 40, "law": "vicsek"},
    {"name": "couzin", "count": 40, "law": "couzin"},
    {"name": "hawk", "count": 4, "chases": ["reynolds"], "max_speed": 6, "catch_radius": 10}]})";

std::string resultOn(Hardware hardware) {
  constexpr int kSteps = 20;
  Run run(parseJson(kMixedWorld), hardware);
  for (int step = 0; step < kSteps; ++step) run.step();
  return run.stateHash();
}

const Device* checked(const Device& device) {
  requireSameBits(device);
  return &device;
}

}  // namespace

void requireSameBits(const Device& device) {
  const std::string here = resultOn({}), there = resultOn({Simd::kAvx512, &device});
  if (here == there) return;
  throw InputError::temporary(
      "device", fmt::format("--device {} does not give the same results as the CPU: a test world "
                            "ends with the hash {}, and not {}. Use --device cpu",
                            device.name(), there, here));
}

const Device* deviceNamed(std::string_view name) {
  if (name == "cpu") return nullptr;
  if (name == "cuda-on-cpu") {
    static const Device* const kOnCpu = checked(on_cpu::openDevice());
    return kOnCpu;
  }
  if (name != "cuda") throw unknownName("device", name, {"cpu", "cuda", "cuda-on-cpu"});
#ifdef FLOCKD_HAS_CUDA
  static const Device* const kOnCuda = checked(on_cuda::openDevice());
  return kOnCuda;
#else
  throw InputError::temporary(
      "device", "--device cuda is not in this build: put nvcc on the PATH, and build it again");
#endif
}

}  // namespace flockd
