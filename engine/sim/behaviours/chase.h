// A predator steers for where the nearest prey that it sees is going to be.
struct Chase {
  static constexpr const char* kName = "chase";

  static bool applies(const StepView& /*world*/, const SpeciesParams& species) {
    return species.chases;
  }

  static FLOCKD_FORMULA Lookup lookup(const SpeciesParams& /*species*/) {
    return {&Relations::chases, &SpeciesNumbers::perception_radius};
  }

  static FLOCKD_FORMULA AgentDesire steer(const OneAgent& self, const Nearest& prey) {
    const double closing_speed = self.species().max_speed + length(prey.velocity);
    const double lead = closing_speed > 0 ? prey.distance / closing_speed : 0;
    return {prey.offset + prey.velocity * lead, self.species().chase_weight};
  }
};

// It claims the prey once that is truly within catch_radius: a report cannot be caught.
struct Catch {
  static bool applies(const StepView& /*world*/, const SpeciesParams& species) {
    return species.catches_alone;
  }

  static FLOCKD_FORMULA Lookup lookup(const SpeciesParams& /*species*/) {
    return {&Relations::chases, &SpeciesNumbers::perception_radius, /*is_true=*/true};
  }

  static FLOCKD_FORMULA void apply(const OneAgent& self, const Nearest& prey) {
    if (prey.distance < self.species().catch_radius)
      self.claim(Claim::Kind::kCatch, prey.where, prey.distance);
  }
};
