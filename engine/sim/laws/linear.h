// a = limit(ws * sum(-o / d) + wa * (mean(v_j) - v) + wc * mean(o), max_force)
template <int D>
struct Linear {
  static constexpr LawFacts kFacts{
      .name = "linear",
      .keys =
          "separation_radius alignment_radius cohesion_radius fov weights.separation "
          "weights.alignment weights.cohesion min_speed max_force steering_force",
      .defaults =
          defaultsOf({{"separation_radius", 1, &NumericKeys::perception_radius}, {"max_force", 1}}),
      .accelerates = true};

  struct Sums {
    Vector<D> away, heading, centre;
    Real heading_count, centre_count;
    FLOCKD_FORMULA void list(auto& each) {
      each(away, heading, centre, heading_count, centre_count);
    }
  };

  static FLOCKD_FORMULA void add(Sums& sums, const Flockmate<D>& other, const Zones& in) {
    sums.away =
        addScaled(sums.away, other.offset, onlyIf(in.separation, -inverseRoot(other.distance2)));
    sums.heading = addIf(in.alignment, sums.heading, other.velocity());
    sums.centre = addIf(in.cohesion, sums.centre, other.offset);
    sums.heading_count = addIf(in.alignment, sums.heading_count, all(1));
    sums.centre_count = addIf(in.cohesion, sums.centre_count, all(1));
  }

  static FLOCKD_FORMULA Vector<D> decide(const Sums& sums, const Self<D>& self) {
    const Vector<D> alignment =
        onlyIf(sums.heading_count > 0, sums.heading * (1 / sums.heading_count) - self.velocity());
    const Vector<D> cohesion =
        onlyIf(sums.centre_count > 0, sums.centre * (self.unitLength() / sums.centre_count));
    const Vector<D> pull =
        partedFromCoincident(self, sums.away) * self.param(&SpeciesNumbers::separation_weight) +
        alignment * self.param(&SpeciesNumbers::alignment_weight) +
        cohesion * self.tired(&SpeciesNumbers::cohesion_weight);
    return self.velocity() + limit(pull * self.dt(), self.param(&SpeciesNumbers::tick_force));
  }
};
