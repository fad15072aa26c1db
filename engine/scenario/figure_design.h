#pragma once

#include <memory>
#include <mutex>

#include "engine/scenario/drawings/drawing.h"
#include "engine/sim/settings.h"

namespace flockd {

constexpr size_t kMostFigurePoints = 100'000;

// "#rrggbb". Throws an InputError that names `key`.
Light readLight(const Json& value, const std::string& key);

// One entry of `figures`. What it comes to also depends on the count, the safety distance and the
// show. Each function throws InputError.
class FigureDesign {
 public:
  FigureDesign(const Json& given, const Space& space, const Variables& variables,
               const std::string& key);

  // A text or a picture has a point for each of the agents, unless it has a count of its own.
  std::shared_ptr<const Figure> figureFor(const Settings& settings, uint64_t agents) const;

 private:
  struct Placing {
    std::optional<Vec3> center;
    std::optional<double> width, height;
    double turn = 0, tilt = 0;
  };

  void readPoints(const Json& given, const Space& space, const Variables& variables,
                  const std::string& key);
  Stipple stippleFor(uint64_t count) const;
  double scaleFor(const Settings& settings, Vec3 size, double spacing) const;
  void place(const Settings& settings, double spacing, std::vector<Vec3>& points) const;

  std::shared_ptr<const Figure> points_;  // or else:
  std::optional<Drawing> drawing_;
  std::optional<Placing> placing_;  // none for points that are where they should be
  std::optional<uint64_t> count_;
  std::optional<Light> light_;
  bool has_colors_ = true;

  // Every change of a key asks for the figure again, mostly with the same count.
  mutable std::mutex mutex_;
  mutable std::optional<std::pair<uint64_t, Stipple>> last_stipple_;
};

}  // namespace flockd
