// v' = v + limit((commanded - v) * dt / (dt + smoothing), max_acceleration * dt)
struct Inertia {
  static bool applies(const StepView& world, const SpeciesParams& /*species*/) {
    return world.smoothing > 0 || world.max_acceleration < INFINITY;
  }

  static FLOCKD_FORMULA void apply(const OneAgent& self) {
    const StepView& world = self.world();
    const double share = world.dt / (world.dt + world.smoothing);
    const Vec3 now = self.velocity();
    const Vec3 next = now + limited((self.next() - now) * share, world.max_acceleration * world.dt);
    // The passes that follow count on max_speed, even for one that started faster.
    self.setNext(limited(next, self.species().max_speed));
  }
};
