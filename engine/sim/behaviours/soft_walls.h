// A soft wall pushes with weights.boundary * max_force, which fades to nothing at boundary_margin.
template <int D>
struct SoftWalls {
  static constexpr const char* kName = "boundary";

  static bool applies(const StepView& world, const SpeciesParams& /*species*/) {
    return world.boundary_mode == Boundary::kSoft && world.boundary_margin > 0;
  }

  static FLOCKD_FORMULA Vector<D> decide(const Self<D>& self) {
    const StepView& world = self.world();
    const Real force =
        self.param(&SpeciesNumbers::wall_force) * static_cast<float>(world.boundary_weight);
    const Vector<D> in_margins = self.uniform(world.space.quantum() / world.boundary_margin);
    return self.next() + (shortOfOne(times(self.fractionsFromLowWalls(), in_margins)) -
                          shortOfOne(times(self.fractionsFromHighWalls(), in_margins))) *
                             force;
  }
};
