// a += weights.goal * steer(the straight way to its own goal), within steering_force.
// Within waypoint_radius of the goal it brakes, as far as min_speed lets it.
struct OwnGoal {
  static constexpr const char* kName = "own_goal";
  static constexpr Param kForce = &SpeciesNumbers::tick_steering_force;

  static bool applies(const StepView& /*world*/, const SpeciesParams& species) {
    return species.has_own_goal && species.goal_weight != 0;
  }

  static FLOCKD_FORMULA AgentDesire steer(const OneAgent& self) {
    const SpeciesParams& species = self.species();
    if (!applies(self.world(), species)) return {};
    const Vec3 way = self.wayTo(self.ownGoal());
    if (length(way) > species.waypoint_radius) return {way, species.goal_weight};
    if (species.law->accelerates)
      self.setNext(self.next() - limited(self.velocity(), species.tick_steering_force));
    return {};
  }
};
