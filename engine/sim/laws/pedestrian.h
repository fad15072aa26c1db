// The collision-free speed model (Tordeux, Chraibi and Seyfried 2016), with a second limit on speed
// from the crowd ahead. With gap = d - both radii, and c the cosine between o and the desired way:
//   direction = unit(desired + sum(push(gap, c) * -o / d)), kept right of those who come on, turned
//               aside from the thicker part of the crowd, and along a wall that it touches
//   crowding = sum((1 - (d / 8 radii)^2) * (c - 1/2)), where both are above 0
//   speed = min(max_speed, min(least gap ahead, 0.8 radii / crowding) / time_gap)
// So a dense corridor is slow, and yet a door, with free space beyond it, passes as many as real
// ones do. Nobody feels a person on the other side of a wall.
struct Pedestrian {
  static constexpr LawFacts kFacts{
      .name = "pedestrian",
      .keys = "weights.separation weights.queue body_radius time_gap reaction_time",
      .defaults = defaultsOf({{"perception_radius", 2},
                              {"max_speed", 1.34},
                              {"min_speed", 0},
                              {"noise", 0.5},
                              {"weights.party", 0.6},
                              {"body_radius", 0.16}}),
      .dt = 0.05,
      .is_2d_only = true,
      .has_body = true};

  // docs/models.md has the measurements that these were fitted to.
  static constexpr float kPushAtContact = 1.2F;    // times weights.separation
  static constexpr float kPushRange = 4;           // in body radii
  static constexpr float kPushFromBehind = 0.45F;  // of that from ahead, so one of two gives way
  static constexpr float kSidestep = 0.3F;  // of an oncoming person's push: both keep to one side
  static constexpr float kVeer = 2;         // to that side from afar, so that streams form lanes
  static constexpr float kOncoming = 0.15F, kCrawl = 0.05F;  // of max_speed
  static constexpr float kJostle = 8;                        // times noise
  static constexpr float kSqueeze = 0.75F;  // of their width: people turn their shoulders to pass
  static constexpr float kCore = 0.7F;      // of their width: nobody walks up closer
  static constexpr float kShuffle = 0.5F;   // of the gap between cores, which a crush still uses
  static constexpr float kCrowdRange = kCrowdRadius, kCrowdGap = 0.8F;  // in body radii
  static constexpr float kCrowdCosine = 0.5F;
  static constexpr float kFaintPush = 2;       // in body radii: a gap where little push is left
  static constexpr float kCoincident = 1e19F;  // as a closeness

  // Aside from the thicker part of the crowd, at full speed; and the most, as a tangent.
  static constexpr float kSpread = 3, kMostSpread = 1.1F;
  static constexpr float kNoRoom = 4, kFullRoom = 8;  // to spread: from a wall, in body radii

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

    // It minds those within a gap, and within `least_radii` whatever their size.
    FLOCKD_FORMULA Walker(const Observer<2>& self, Real gap, float least_radii)
        : radius(self.param(&SpeciesNumbers::body_radius) * self.perLength()),
          usual_contact(radius + self.largestLength(&SpeciesNumbers::body_radius)),
          minded(self.related(&Relations::keeps_clear_of)),
          are_alike(self.othersShare(&SpeciesNumbers::body_radius)),
          is_choosy(!self.heedsAll()) {
      const Real range = maximum(gap * self.perLength() + usual_contact, radius * least_radii);
      range2 = minimum(range * range, self.squared(&SpeciesNumbers::perception_radius));
      const Mask near_walls = self.squared(self.clearance()) < range2;
      is_near_walls = !none(near_walls);
      clearing = is_near_walls ? self.clearing(near_walls) : LaneClearing<2>{};
    }

    // The distance at which the two touch.
    FLOCKD_FORMULA Real contact(const Neighbour<2>& other) const {
      return are_alike ? usual_contact : radius + other.length(&SpeciesNumbers::body_radius);
    }

    // Whether one outside the clearing is in sight is found only where it matters.
    FLOCKD_FORMULA Mask notices(const Neighbour<2>& other, Mask matters) const {
      // Branches that gave masks would move those out of their registers.
      Real within2 = range2;
      if (is_choosy) within2 = onlyIf(other.isAmong(minded), within2);
      if (is_near_walls)
        within2 = other.onlyIfInSight(within2, matters && other.distance2 < range2, clearing);
      return other.distance2 < within2;
    }

    Real radius, usual_contact, range2;
    Words minded;
    LaneClearing<2> clearing;
    bool are_alike, is_choosy, is_near_walls;
  };

  // Gives a unit direction, and as its weight the speed that the crowd allows.
  struct Direction : Walker {
    static constexpr Purpose kRandomFor = Purpose::kNoise;

    struct Sums {
      Vector<2> away, oncoming, throng;
      Real veer, crowding, most_closeness, clearance;
      FLOCKD_FORMULA void list(auto& each) {
        each(away, oncoming, throng, veer, crowding, most_closeness, clearance);
      }
    };

    static double reach(const Encounter& encounter) {
      const double radius = encounter.own[&SpeciesNumbers::body_radius].largest;
      const double both = radius + encounter.other[&SpeciesNumbers::body_radius].largest;
      return reachForGaps(encounter, std::max(kPushRange * radius, kCrowdRange * radius - both));
    }

    FLOCKD_FORMULA explicit Direction(const Observer<2>& self)
        : Walker(self, self.param(&SpeciesNumbers::body_radius) * kPushRange, kCrowdRange),
          fading(-1 / (radius * kPushRange)),
          usual_nearness(1 - usual_contact * fading),
          pushing2((usual_contact + radius * kFaintPush) * (usual_contact + radius * kFaintPush)),
          crowd_fading(-1 / (radius * radius * (kCrowdRange * kCrowdRange))),
          oncoming_speed(self.param(&SpeciesNumbers::max_speed) * -kOncoming),
          own_stream(self.related(&Relations::flocks_with)),
          waypoint(self.waypoint()),
          desired(unit(self.next())),
          has_streams(is_choosy || self.hasWaypoints()) {}

    FLOCKD_FORMULA void add(Sums& sums, const Neighbour<2>& other) const {
      const Real ahead = along(other.offset);
      // Round a corner, only those who push or crowd are worth a look.
      const Mask matters =
          other.distance2 < pushing2 ||
          ahead * absolute(ahead) > other.distance2 * (kCrowdCosine * kCrowdCosine);
      const Mask noticed = notices(other, matters);
      const Real closeness = onlyIf(noticed, roughInverseRoot(other.distance2));
      const Real cosine = ahead * closeness;
      const Real in_crowd = maximum(fused(other.distance2, crowd_fading, all(1)), all(0));
      sums.most_closeness = maximum(sums.most_closeness, closeness);
      sums.crowding = fused(in_crowd, maximum(cosine - kCrowdCosine, all(0)), sums.crowding);
      sums.throng = addScaled(sums.throng, other.offset, in_crowd * closeness);

      // It is 1 where they touch, and its eighth power stands in for the model's exponential.
      Real nearness = fused(other.distance2 * fading, closeness,
                            are_alike ? usual_nearness : 1 - contact(other) * fading);
      nearness = onlyIf(noticed, within(nearness, 0, 1.5F));
      const Real from_ahead =
          fused(cosine, all((kPushFromBehind - 1) / 2), all((-1 - kPushFromBehind) / 2));
      const Real square = nearness * nearness, fourth = square * square;
      const Real push = (fourth * fourth) * (from_ahead * closeness);
      sums.away = addScaled(sums.away, other.offset, push);
      const Real pace = along(other.velocity());
      const Mask comes_on = pace < oncomingSpeedOf(other);
      sums.oncoming = choose(comes_on || pace == 0, addScaled(sums.oncoming, other.offset, push),
                             sums.oncoming);
      sums.veer = choose(comes_on && cosine > 0, fused(nearness, cosine, sums.veer), sums.veer);
    }

    static FLOCKD_FORMULA void finish(Sums& sums, const Observer<2>& self) {
      sums.clearance = self.clearance();
    }

    FLOCKD_FORMULA Real along(const Vector<2>& vector) const {
      return fused(vector[0], desired[0], vector[1] * desired[1]);
    }

    // Shuffling in one's own queue is not coming on: keeping right of that would make the crowd
    // drift.
    FLOCKD_FORMULA Real oncomingSpeedOf(const Neighbour<2>& other) const {
      if (!has_streams) return oncoming_speed;
      return onlyIf(other.isAmong(own_stream) && areEqual(waypoint, other.waypoint()),
                    oncoming_speed);
    }

    // Walkers keep their distance where there is room. Without this, the ways round a corner would
    // press a wide stream into a jam. Against another stream they close up, to form lanes.
    static FLOCKD_FORMULA Real spreading(const Sums& sums, const Self<2>& self,
                                         const Vector<2>& left) {
      const Real radius = self.param(&SpeciesNumbers::body_radius);
      Real clearance = sums.clearance;
      for (int axis = 0; axis < 2 && !self.world().space.wraps(); ++axis) {
        const Real edge =
            minimum(self.fractionsFromLowWalls()[axis], self.fractionsFromHighWalls()[axis]);
        clearance =
            minimum(clearance, edge * static_cast<float>(self.world().space.quantum()[axis]));
      }
      const Real room = (clearance / radius - kNoRoom) * (1 / (kFullRoom - kNoRoom));
      return onlyIf(radius > 0, within(room, 0, 1)) * maximum(1 - sums.veer * kVeer, all(0)) *
             within(dot(left, sums.throng) * kSpread, -kMostSpread, kMostSpread);
    }

    static FLOCKD_FORMULA Real within(Real value, float low, float high) {
      return minimum(maximum(value, all(low)), all(high));
    }

    static FLOCKD_FORMULA LaneDesire<2> intend(const Sums& sums, const Self<2>& self) {
      const Real top_speed = self.param(&SpeciesNumbers::max_speed);
      const Real weight = self.param(&SpeciesNumbers::separation_weight);
      const Vector<2> pull = onlyIf(top_speed > 0, limit(self.next() * (1 / top_speed), all(1)));
      const Vector<2> left{{-pull[1], pull[0]}};
      const Vector<2> to_the_right{{sums.oncoming[1], -sums.oncoming[0]}};
      const Vector<2> push = (self.withOwnDirection(sums.most_closeness > kCoincident, sums.away) +
                              to_the_right * all(kSidestep)) *
                             (weight * kPushAtContact);
      const Real effort2 = minimum(maximum(dot(pull, pull), dot(push, push)), all(1));
      const Real pace = length(self.velocity()) / (top_speed + 1e-30F);
      const Real turn = sums.veer * kVeer - spreading(sums, self, left * pace);
      const Vector<2> way = unit(pull + push + left * turn);
      // One who is held up tries to the left and to the right, which breaks any arch at a door.
      const Real held_up = maximum(1 - pace * (1 / kCrawl), all(0));
      const Real swerve = self.random(0) * self.param(&SpeciesNumbers::noise) * held_up * kJostle;
      const Real free_speed = top_speed * squareRoot(effort2);
      const Real crowd_speed = self.param(&SpeciesNumbers::body_radius) * kCrowdGap /
                               (sums.crowding * self.param(&SpeciesNumbers::time_gap));
      return {unit(way + Vector<2>{{-way[1], way[0]}} * swerve),
              choose(crowd_speed < free_speed, crowd_speed, free_speed)};
    }

    Real fading, usual_nearness, pushing2, crowd_fading, oncoming_speed;
    Words own_stream, waypoint;
    Vector<2> desired;
    bool has_streams;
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
      // Of the nearest: the squared distance less that at which cores meet, and where they touch.
      Real spare2, touching;
      FLOCKD_FORMULA void list(auto& each) { each(spare2, touching); }
    };

    static double reach(const Encounter& encounter) {
      const double time_gap = std::max<double>(encounter.own[&SpeciesNumbers::time_gap].largest,
                                               2 * encounter.world.dt);
      return reachForGaps(encounter, encounter.own[&SpeciesNumbers::max_speed].largest * time_gap);
    }

    // The gap beyond which a person walks freely.
    static FLOCKD_FORMULA Real freeGapOf(const auto& self) {
      return self.param(&SpeciesNumbers::max_speed) *
             maximum(self.param(&SpeciesNumbers::time_gap), 2 * self.dt());
    }

    static FLOCKD_FORMULA Sums start(const Self<2>& /*self*/) { return {all(INFINITY), all(0)}; }

    FLOCKD_FORMULA explicit Speed(const Observer<2>& self)
        : Walker(self, freeGapOf(self), 0), direction(self.intent()) {}

    FLOCKD_FORMULA void add(Sums& sums, const Neighbour<2>& other) const {
      const Real touching = contact(other);
      const Real spare2 = fused(touching * -(kCore * kCore), touching, other.distance2);
      const Real ahead = fused(direction[0], other.offset[0], direction[1] * other.offset[1]);
      const Real aside = direction[0] * other.offset[1] - direction[1] * other.offset[0];
      const Mask in_the_way = ahead > 0 && absolute(aside) < touching * kSqueeze;
      const Mask matters = in_the_way && spare2 < sums.spare2;
      const Mask is_nearest = notices(other, matters) && matters;
      sums = {choose(is_nearest, spare2, sums.spare2), choose(is_nearest, touching, sums.touching)};
    }

    static FLOCKD_FORMULA Vector<2> decide(const Sums& sums, const Self<2>& self) {
      const LaneDesire<2> intent = self.intent();
      const Real core = sums.touching * kCore;
      const Real distance = squareRoot(maximum(sums.spare2 + core * core, all(0)));
      const Real least_gap = maximum(distance - sums.touching, (distance - core) * kShuffle);
      const Real gap = minimum(maximum(least_gap, all(0)) * self.unitLength(), freeGapOf(self));
      const Real wanted = minimum(intent.weight, gap / self.param(&SpeciesNumbers::time_gap));
      const Real now = length(self.velocity()), dt = self.dt();
      const Real speed =
          now + (wanted - now) * dt / maximum(self.param(&SpeciesNumbers::reaction_time), dt);
      // Two who meet may each use half of the gap.
      return intent.direction * minimum(speed, gap / (2 * dt));
    }

    Vector<2> direction;
  };

  // No step takes a body into a wall, so nobody passes a gap well under their width.
  struct OffWalls {
    static constexpr const char* kName = "obstacle";
    static constexpr Those kFor = Those::kNearSolids;

    static FLOCKD_FORMULA void apply(const OneAgent& self) {
      const double radius = kTightestRadius * self.species().body_radius, dt = self.world().dt;
      const Vec3 move = self.next() * dt;
      if (radius == 0 || self.clearance() > radius + length(move)) return;
      self.setNext(self.walls().allowedPartOf(self.point(), move, radius) / dt);
    }
  };

  // Whom a person minds depends on where they want to go.
  using AfterBehaviours = List<Direction, AlongWalls, Speed, OffWalls>;
};
