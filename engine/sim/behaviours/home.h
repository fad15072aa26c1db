// a += weights.home * min(d / home_radius - 1, 1) * steer(o), when farther from home than
// home_radius.
struct Home {
  static constexpr const char* kName = "home";

  static bool applies(const StepView& /*world*/, const SpeciesParams& species) {
    return species.home.has_value();
  }

  static FLOCKD_FORMULA AgentDesire steer(const OneAgent& self) {
    const SpeciesParams& species = self.species();
    if (!species.home) return {};
    const Vec3 way = self.wayTo(*species.home);
    if (dot(way, way) <= species.home_radius * species.home_radius) return {};
    return {way, species.home_weight * std::min(length(way) / species.home_radius - 1, 1.0)};
  }
};
