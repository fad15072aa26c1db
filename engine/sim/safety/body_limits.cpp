#include "common/geometry.h"
#include "engine/sim/safety/brakes.h"
#include "engine/sim/safety/safety.h"

namespace flockd {

// The present velocity and the wanted one are within the speed limits, and so is all between them.
void keepWithinBodyLimits(Batch& batch) {
  const Settings& settings = batch.state.model->settings;
  const double kick = Brakes(settings).kick();
  const double rounding = length(batch.world.space.quantum()) / settings.dt;
  const auto just_under = [&](double limit) {
    return std::max(0.9999 * limit - rounding, limit / 2);
  };
  const double climb = just_under(settings.safety.max_climb_rate.value_or(INFINITY));
  for (size_t i = 0; i < batch.size; ++i) {
    Vec3 wanted = limited(batch.get(batch.next, i),
                          just_under(batch.numberOf(&SpeciesNumbers::max_speed, i)));
    wanted.z = std::clamp(wanted.z, -climb, climb);
    const Vec3 now = batch.velocityOf(i);
    Batch::put(batch.next, i,
               length(wanted - now) <= kick ? wanted : now + limited(wanted - now, kick));
  }
}

double topSpeedIn(const Agents& agents) {
  float most = 0;
  for (size_t row = 0; row < agents.size(); ++row)
    most = std::max(most, dot(agents.velocityOf(row), agents.velocityOf(row)));
  return 1.000001 * std::sqrt(most);
}

double topSpeedIn(const WorldState& state) {
  double most = 0;
  for (const Population& population : state.populations)
    most = std::max(most, topSpeedIn(population.grid.agents()));
  return most;
}

}  // namespace flockd
