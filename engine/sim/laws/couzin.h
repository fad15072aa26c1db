// Couzin et al. 2002. With anyone in the zone of repulsion, seen or not, head for sum(-o / d).
// Otherwise head for sum(unit(v_j)) over the zone of orientation + sum(o / d) over that of
// attraction.
template <int D>
struct Couzin {
  static constexpr LawFacts kFacts{
      .name = "couzin",
      .keys = "separation_radius alignment_radius cohesion_radius fov",
      .defaults = defaultsOf({{"alignment_radius", 0.6, &NumericKeys::perception_radius}}),
      .has_constant_speed = true,
      .has_bell_noise = true,
      .separates_all_round = true};

  struct Sums {
    Vector<D> away, heading, centre;
    Real too_near;
    FLOCKD_FORMULA void list(auto& each) { each(away, heading, centre, too_near); }
  };

  static FLOCKD_FORMULA void add(Sums& sums, const Flockmate<D>& other, const Zones& in) {
    const Real closeness = preciseInverseRoot(other.distance2);
    const Mask attracts = in.cohesion && !in.alignment && other.distance2 > 0;
    sums.away = addScaled(sums.away, other.offset, onlyIf(in.separation, -closeness));
    sums.heading = addScaled(sums.heading, other.velocity(),
                             onlyIf(in.alignment, inverseLength(other.velocity())));
    sums.centre = addScaled(sums.centre, other.offset, onlyIf(attracts, closeness));
    sums.too_near += onlyIf(in.separation, all(1));
  }

  static FLOCKD_FORMULA Vector<D> decide(const Sums& sums, const Self<D>& self) {
    return headingFor(self, choose(sums.too_near > 0, partedFromCoincident(self, sums.away),
                                   sums.heading + sums.centre));
  }
};
