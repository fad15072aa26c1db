#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/sim/formations/figure.h"

namespace flockd {

struct Model;

// How all drones get from one stage to the next. At any moment each has come the same share s of
// its way, so whether they keep apart does not depend on the time that they take:
//   p = from + s (to - from) + 2 s (1 - s) bend
struct Change {
  Vec3 bendOf(Vec3 from, Vec3 to) const { return detour + ((from + to) / 2 - center) * spread; }
  Vec3 pointAt(Vec3 from, Vec3 to, double share) const {
    return from + (to - from) * share + bendOf(from, to) * (2 * share * (1 - share));
  }

  // The rate of s rises smoothly for the time `ramp`, stays, and falls as it rose.
  double shareAt(double time) const;

  std::string name;  // as in "the take-off"
  Vec3 detour{};     // the same for all, to pass a no-fly zone
  Vec3 center{};
  double spread = 0;  // from that center, so that a dense figure opens up on the way
  double start = 0, duration = 0, ramp = 0;
  double shortest = 0;  // the least duration that the limits allow
};

// The whole flight of a show, which has been checked against the limits. A drone is named by its
// id.
class Show {
 public:
  // Where each drone is at one time.
  struct Moment {
    Vec3 pointOf(uint32_t id) const {
      return share == 1 ? to.points[id] : change.pointAt(from.points[id], to.points[id], share);
    }
    float lightOf(uint32_t id, size_t channel) const {
      const float before = from.lights[id][channel], after = to.lights[id][channel];
      return before + (after - before) * static_cast<float>(share);
    }

    const Change& change;
    const Figure &from, &to;
    double share;
  };

  // There is one stage more than there are changes.
  Show(std::vector<Figure> stages, std::vector<Change> changes)
      : stages_(std::move(stages)), changes_(std::move(changes)) {}

  size_t drones() const { return stages_[0].points.size(); }
  std::span<const Change> changes() const { return changes_; }
  double duration() const { return changes_.back().start + changes_.back().duration; }
  Moment at(double time) const;

 private:
  std::vector<Figure> stages_;
  std::vector<Change> changes_;
};

// Null if the model, which is made up to its fence, has no show. Throws InputError if it cannot be
// flown.
std::shared_ptr<const Show> planShow(const Model& model, const Model* before);

}  // namespace flockd
