// a += weights.goal * steer(the way to the next waypoint or the goal), within steering_force.
// At the end of its route an agent brakes, as far as min_speed lets it. One that cannot turn
// sharply enough for its destination flies straight on, until it has the room to turn.
struct Route {
  static constexpr const char* kName = "goal";
  static constexpr Param kForce = &SpeciesNumbers::tick_steering_force;

  static bool applies(const StepView& /*world*/, const SpeciesParams& species) {
    return species.has_route;
  }

  static FLOCKD_FORMULA AgentDesire steer(const OneAgent& self) {
    const Destination* destination = self.destination();
    if (destination == nullptr) return {};
    const PathField* quickest = self.quickestPaths();
    const Footing* footing = self.footing();
    const OneAgent later = self.laterAgent();  // likely to have the same destination
    if (footing != nullptr) {
      destination->prefetch(*later.footing(), quickest);
    } else {
      destination->prefetch(later.laterAgent().place(), later.place(), quickest);
    }
    const SpeciesParams& species = self.species();
    const auto [direction, is_close] = destination->adviseAt(
        self.place(), footing, 1.001 * species.max_speed * self.world().dt, quickest);
    if (is_close && self.waypoint() < self.legsOfRoute()) {
      self.noteNearGoal();
    } else if (is_close && direction == Vec3{} && species.law->accelerates) {
      self.setNext(self.next() - limited(self.velocity(), species.tick_steering_force));
    }
    if (species.limits_turns && wouldCircle(self, *destination))
      return {self.heading(), species.goal_weight};
    return {direction, species.goal_weight};
  }

  static FLOCKD_FORMULA bool wouldCircle(const OneAgent& self, const Destination& destination) {
    const SpeciesParams& species = self.species();
    if (species.turn_cos <= 0 || species.turn_sin <= 0 || self.waypoint() >= self.legsOfRoute())
      return false;
    // At top speed, since it speeds up as it comes out of the turn.
    const double turn_radius = species.max_speed * self.world().dt / species.turn_sin;
    // The circle touches the last move at its middle.
    return destination.isInsideTurn(self.point() - self.velocity() * (self.world().dt / 2),
                                    self.heading(), turn_radius);
  }
};

// After the move. The whole of it is tested, so that nobody jumps over a narrow exit. So is the
// move that was meant, which reaches an exit at a wall that the agent has bounced off.
struct Arrive {
  static constexpr Those kFor = Those::kNearGoals;

  static bool applies(const StepView& /*world*/, const SpeciesParams& species) {
    return species.has_route;
  }

  static FLOCKD_FORMULA void apply(const OneAgent& self) {
    const Destination& destination = *self.destination();
    std::optional<size_t> shape = destination.touchedBy(self.point(), self.move());
    if (!shape && !self.world().has_fence)
      shape = destination.touchedBy(self.point(), self.next() * self.world().dt);
    if (!shape) return;
    const bool is_last = self.waypoint() + 1 == self.legsOfRoute() && !self.species().loops_route;
    self.claim(is_last ? Claim::Kind::kArrive : Claim::Kind::kPassWaypoint,
               {.index = static_cast<uint32_t>(*shape)});
  }
};
