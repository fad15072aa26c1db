#pragma once

#include <array>
#include <string_view>
#include <vector>

namespace flockd {

// The weights of the neural law. laws/neural.h says what its inputs and outputs mean.
struct Network {
  static constexpr std::array<std::string_view, 6> kInputs{"speed",   "crowding", "closeness",
                                                           "bearing", "aim",      "parallel"};
  static constexpr std::array<std::string_view, 6> kOutputs{"forward",  "separation", "alignment",
                                                            "cohesion", "approach",   "sidestep"};
  static constexpr size_t kMostUnits = 32, kMostLayers = 4;

  using Unit = std::vector<double>;  // a weight for each value of the layer before, then a bias
  using Layer = std::vector<Unit>;

  std::vector<Layer> layers;
};

// A network as a formula reads it: the numbers of all its units in one array.
struct NetworkView {
  const float* weights = nullptr;
  int layers = 0;
  std::array<int, Network::kMostLayers> units{};
};

}  // namespace flockd
