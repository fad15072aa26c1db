#include "engine/sim/show/changes.h"
#include "engine/sim/state/model.h"

namespace flockd {
namespace {

// Of each limit. The rest is for the rounding of positions, here and in exported files.
constexpr double kUsable = 0.995;

// What the limits ask of the share s that the drones have come.
class Pace {
 public:
  Pace(const Settings& settings, Ways ways, const Change& change)
      : acceleration_(kUsable * *settings.sensing.max_acceleration) {
    double climb = 0;
    for (size_t i = 0; i < ways.from.size(); ++i) {
      const Vec3 way = ways.to[i] - ways.from[i], bend = change.bendOf(ways.from[i], ways.to[i]);
      for (const Vec3 tangent : {way + bend * 2, way - bend * 2}) {  // the longest are at the ends
        tangent_ = std::max(tangent_, length(tangent));
        climb = std::max(climb, std::abs(tangent.z));
      }
      curving_ = std::max(curving_, 4 * length(bend));
    }
    cruise_ = std::max(tangent_ / settings.species[0].max_speed,
                       climb / *settings.safety.max_climb_rate) /
              kUsable;
  }

  // The longest and so the gentlest that the speed limits allow.
  double rampFor(double duration) const { return std::min(duration / 2, duration - cruise_); }

  double shortest() const {
    if (tangent_ == 0) return 0;
    double low = cruise_, high = 2 * cruise_;
    while (!allows(high)) high *= 2;
    for (int halving = 0; halving < 60; ++halving)
      (allows((low + high) / 2) ? high : low) = (low + high) / 2;
    return high;
  }

 private:
  bool allows(double duration) const {
    const double ramp = rampFor(duration), rate = 1 / (duration - ramp);
    return ramp > 0 && tangent_ * 1.5 * rate / ramp + curving_ * rate * rate <= acceleration_;
  }

  double acceleration_;
  double tangent_ = 0, curving_ = 0;  // the largest first and second derivative of a way by s
  double cruise_;                     // the time that it would take at full speed
};

}  // namespace

void timeChange(const Model& model, Ways ways, std::optional<double> time, Change& change) {
  const Pace pace(model.settings, ways, change);
  change.shortest = std::ceil(10 * pace.shortest()) / 10;  // a number that a person can type
  change.duration = std::max(time.value_or(std::ceil(change.shortest)), change.shortest);
  change.ramp = pace.rampFor(change.duration);
}

}  // namespace flockd
