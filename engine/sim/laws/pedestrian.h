// The collision-free speed model (Tordeux, Chraibi and Seyfried 2016). With gap = d - both radii:
//   direction = unit(desired + sum(push(gap) * -o / d)), turned along a wall that it touches
//   speed = min(max_speed, least gap ahead / time_gap)
// Nobody feels a person on the other side of a wall.
struct Pedestrian {
  static constexpr LawFacts kFacts{.name = "pedestrian",
                                   .keys = "weights.separation body_radius time_gap reaction_time",
                                   .defaults = {{{"perception_radius", 2},
                                                 {"max_speed", 1.34},
                                                 {"min_speed", 0},
                                                 {"noise", 0.5},
                                                 {"weights.party", 0.6},
                                                 {"body_radius", 0.16}}},
                                   .is_2d_only = true,
                                   .has_body = true};

  static constexpr float kPushAtContact = 3.3F;  // times weights.separation
  static constexpr float kPushRange = 4;         // in body radii
  static constexpr float kSidestep = 0.3F;  // of an oncoming person's push: both keep to one side
  static constexpr float kSqueeze = 0.75F;  // of their width: people turn their shoulders to pass

  // People with somewhere to go get their desired velocity from the behaviours. The others walk on.
  static FLOCKD_FORMULA Vector<2> decide(const Self<2>& self) {
    return withLength(self.velocity(), self.param(&SpeciesNumbers::idle_speed));
  }

  // What the two sums over other people share.
  struct Walker {
    static constexpr Among kAmong = Among::kPerceivedAgents;
    static constexpr bool kIsCostly = true;

    static double reachForGaps(const Encounter& encounter, double widest_gap) {
      if (!encounter.relations.keeps_clear_of.used()) return 0;
      const double enough = widest_gap + encounter.own[&SpeciesNumbers::body_radius].largest +
                            encounter.other[&SpeciesNumbers::body_radius].largest;
      return std::min<double>(encounter.own[&SpeciesNumbers::perception_radius].largest,
                              1.001 * enough);
    }

    FLOCKD_FORMULA explicit Walker(const Observer<2>& self)
        : radius(self.param(&SpeciesNumbers::body_radius) * self.perLength()),
          sight2(self.squared(&SpeciesNumbers::perception_radius)),
          clear2(self.squared(self.clearance())),
          minded(self.related(&Relations::keeps_clear_of)),
          is_near_walls(!none(clear2 < sight2)) {}

    // The distance at which the two touch.
    FLOCKD_FORMULA Real contact(const Neighbour<2>& other) const {
      return radius + other.length(&SpeciesNumbers::body_radius);
    }

    FLOCKD_FORMULA Mask notices(Mask matters, const Neighbour<2>& other) const {
      const Mask in_sight = matters && other.distance2 < sight2 && other.isAmong(minded);
      if (!is_near_walls) return in_sight;
      return in_sight && !other.isBehindWall(in_sight && other.distance2 >= clear2);
    }

    Real radius, sight2, clear2;
    Words minded;
    bool is_near_walls;
  };

  // Gives a unit direction, and as its weight the speed on a free way.
  struct Direction : Walker {
    struct Sums {
      Vector<2> away, oncoming;
      FLOCKD_FORMULA void list(auto& each) { each(away, oncoming); }
    };

    static double reach(const Encounter& encounter) {
      return reachForGaps(encounter,
                          kPushRange * encounter.own[&SpeciesNumbers::body_radius].largest);
    }

    FLOCKD_FORMULA explicit Direction(const Observer<2>& self)
        : Walker(self), per_range(1 / (radius * kPushRange)), desired(self.next()) {}

    FLOCKD_FORMULA void add(Sums& sums, const Neighbour<2>& other) const {
      const Real closeness = inverseRoot(other.distance2);
      Real push = 1 - (other.distance2 * closeness - contact(other)) * per_range;
      const Mask felt = notices(push > 0 || other.distance2 == 0, other);
      // The eighth power stands in for the model's exponential.
      push = minimum(onlyIf(felt, push), all(1.5F));
      push *= push;
      push *= push;
      const Vector<2> felt_push = other.offset * onlyIf(felt, push * push * closeness);
      sums.away = sums.away - felt_push;
      const Mask comes_on = dot(other.velocity(), desired) <= 0;
      sums.oncoming = choose(comes_on, sums.oncoming - felt_push, sums.oncoming);
    }

    static FLOCKD_FORMULA LaneDesire<2> intend(const Sums& sums, const Self<2>& self) {
      const Real top_speed = self.param(&SpeciesNumbers::max_speed);
      const Vector<2> pull = onlyIf(top_speed > 0, limit(self.next() * (1 / top_speed), all(1)));
      const Vector<2> to_the_right =
          onlyIf(!isNaN(sums.oncoming[0]), Vector<2>{{sums.oncoming[1], -sums.oncoming[0]}});
      const Vector<2> push =
          (partedFromCoincident(self, sums.away) + to_the_right * all(kSidestep)) *
          (self.param(&SpeciesNumbers::separation_weight) * kPushAtContact);
      const Real effort2 = minimum(maximum(dot(pull, pull), dot(push, push)), all(1));
      return {unit(pull + push), top_speed * squareRoot(effort2)};
    }

    Real per_range;
    Vector<2> desired;
  };

  struct AlongWalls {
    static bool applies(const StepView& world, const SpeciesParams& /*species*/) {
      return !world.space.wraps() || world.terrain != nullptr;
    }

    static FLOCKD_FORMULA void apply(const OneAgent& self) {
      const double radius = self.species().body_radius;
      const std::optional<Vec3> wall = self.wayToWallWithin(radius);
      if (!wall) return;
      const Vec3 normal = -unit(*wall);
      self.intend(unit(slideAlong(self.intent(), normal) + normal * (1 - length(*wall) / radius)));
    }
  };

  // Sets the speed by the least gap to anyone who is in the way.
  struct Speed : Walker {
    struct Sums {
      Real least_gap;
      FLOCKD_FORMULA void list(auto& each) { each(least_gap); }
    };

    static double reach(const Encounter& encounter) {
      const double time_gap = std::max<double>(encounter.own[&SpeciesNumbers::time_gap].largest,
                                               2 * encounter.world.dt);
      return reachForGaps(encounter, encounter.own[&SpeciesNumbers::max_speed].largest * time_gap);
    }

    // The gap beyond which a person walks freely.
    static FLOCKD_FORMULA Sums start(const Self<2>& self) {
      const Real time_gap = maximum(self.param(&SpeciesNumbers::time_gap), 2 * self.dt());
      return {self.param(&SpeciesNumbers::max_speed) * time_gap * self.perLength()};
    }

    FLOCKD_FORMULA explicit Speed(const Observer<2>& self)
        : Walker(self), direction(self.intent()) {}

    FLOCKD_FORMULA void add(Sums& sums, const Neighbour<2>& other) const {
      const Real touching = contact(other);
      const Real gap = other.distance2 * inverseRoot(other.distance2) - touching;
      const Real aside = direction[0] * other.offset[1] - direction[1] * other.offset[0];
      const Mask in_the_way =
          dot(direction, other.offset) > 0 && absolute(aside) < touching * kSqueeze;
      sums.least_gap =
          choose(notices(in_the_way && gap < sums.least_gap, other), gap, sums.least_gap);
    }

    static FLOCKD_FORMULA Vector<2> decide(const Sums& sums, const Self<2>& self) {
      const LaneDesire<2> intent = self.intent();
      const Real gap = maximum(sums.least_gap, all(0)) * self.unitLength();
      const Real wanted = minimum(intent.weight, gap / self.param(&SpeciesNumbers::time_gap));
      const Real now = length(self.velocity()), dt = self.dt();
      const Real speed =
          now + (wanted - now) * dt / maximum(self.param(&SpeciesNumbers::reaction_time), dt);
      // Two who meet may each use half of the gap.
      return intent.direction * minimum(speed, gap / (2 * dt));
    }

    Vector<2> direction;
  };

  // Whom a person minds depends on where they want to go.
  using AfterBehaviours = List<Direction, AlongWalls, Speed>;
};
