// a += weights.direction * steer(direction)
struct Direction {
  static constexpr const char* kName = "direction";

  static bool applies(const StepView& /*world*/, const SpeciesParams& species) {
    return species.direction.has_value();
  }

  static FLOCKD_FORMULA AgentDesire steer(const OneAgent& self) {
    const SpeciesParams& species = self.species();
    if (!species.direction) return {};
    return {*species.direction, species.direction_weight};
  }
};
