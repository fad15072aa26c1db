// In place of flocking, an agent flies to its slot and slows down in time to stop there:
//   wanted speed = min(max_speed, sqrt(a * d), d / (2 dt + 4 smoothing))
// where a is the most that it can accelerate.
struct Formation {
  static constexpr const char* kName = "formation";

  static bool applies(const StepView& /*world*/, const SpeciesParams& species) {
    return species.slot_count > 0;
  }

  static FLOCKD_FORMULA void apply(const OneAgent& self) {
    const StepView& world = self.world();
    const SpeciesParams& species = self.species();
    const Vec3* slot = species.slot(self.waypoint());
    if (slot == nullptr) return;
    const Vec3 way = self.wayToSlot(*slot), now = self.velocity();
    const double braking = std::min(species.steering_force, world.max_acceleration);
    const Vec3 wanted = limited(way / (2 * world.dt + 4 * world.smoothing),
                                std::min(species.max_speed, std::sqrt(braking * length(way))));
    self.setNext(now + limited(wanted - now, species.tick_steering_force));
  }
};
