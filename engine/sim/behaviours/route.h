// a += weights.goal * steer(the way to the next waypoint or the goal), within steering_force.
// At the end of its route an agent brakes, as far as min_speed lets it.
struct Route {
  static constexpr const char* kName = "goal";
  static constexpr Param kForce = &SpeciesNumbers::tick_steering_force;

  static bool applies(const StepView& /*world*/, const SpeciesParams& species) {
    return species.has_route;
  }

  static FLOCKD_FORMULA AgentDesire steer(const OneAgent& self) {
    const Destination* destination = self.destination();
    if (destination == nullptr) return {};
    destination->prefetch(self.placeOfLaterAgent());  // which is likely to have the same one
    const SpeciesParams& species = self.species();
    const auto [direction, is_close] =
        destination->adviseAt(self.place(), 1.001 * species.max_speed * self.world().dt);
    if (is_close && self.waypoint() < self.legsOfRoute()) {
      self.noteNearGoal();
    } else if (is_close && direction == Vec3{} && species.law->accelerates) {
      self.setNext(self.next() - limited(self.velocity(), species.tick_steering_force));
    }
    return {direction, species.goal_weight};
  }
};

// After the move. The whole of it is tested, so that nobody jumps over a narrow exit.
struct Arrive {
  static constexpr Those kFor = Those::kNearGoals;

  static bool applies(const StepView& /*world*/, const SpeciesParams& species) {
    return species.has_route;
  }

  static FLOCKD_FORMULA void apply(const OneAgent& self) {
    const std::optional<size_t> shape = self.destination()->touchedBy(self.point(), self.move());
    if (!shape) return;
    const bool is_last = self.waypoint() + 1 == self.legsOfRoute() && !self.species().loops_route;
    self.claim(is_last ? Claim::Kind::kArrive : Claim::Kind::kPassWaypoint,
               {.index = static_cast<uint32_t>(*shape)});
  }
};
