#pragma once

#include <filesystem>

#include "engine/lab/export/spline_fit.h"

// Crazyswarm's trajectories: a file of polynomial pieces for each drone.
namespace flockd {

class CrazyswarmCurves {
 public:
  // The flight has a frame for each tick, and must outlive them.
  CrazyswarmCurves(const Flight& flight, size_t most_pieces, double tolerance);

  const LimitCheck& check() const { return *check_; }
  size_t mostPieces() const;

  // Files of an earlier export in the folder are replaced or removed.
  void write(const std::filesystem::path& folder) const;

 private:
  FitTarget targetOf(size_t drone) const;
  std::vector<Vec3> pointsAt(size_t sample) const;
  std::vector<std::vector<Leeway>> leeways() const;
  void checkCurves();

  const Flight& flight_;
  FlightLimits limits_;
  double tolerance_;
  size_t samples_per_tick_, samples_;
  double period_;
  std::vector<Spline> splines_;
  std::optional<LimitCheck> check_;
};

// Throws InputError unless the path is free, or a folder with nothing but an earlier export.
void checkCrazyswarmFolder(const std::filesystem::path& folder);

}  // namespace flockd
