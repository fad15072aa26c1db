// pull = sum(strength * (1 - d / radius) * o / d), over the attractors whose radius an agent is in.
// a += weights.attractor * |pull| * steer(pull)
template <int D>
struct Attractors {
  static constexpr const char* kName = "attractor";
  static constexpr Among kAmong = Among::kAttractors;

  struct Sums {
    Vector<D> pull;
    Real weight;
    FLOCKD_FORMULA void list(auto& each) { each(pull, weight); }
  };

  static bool applies(const StepView& world, const SpeciesParams& /*species*/) {
    return world.has_attractors;
  }

  FLOCKD_FORMULA explicit Attractors(const Observer<D>& /*self*/) {}

  FLOCKD_FORMULA void add(Sums& sums, const Neighbour<D>& attractor) const {
    const Real excess = inverseRoot(attractor.distance2) - attractor.inverseRadius();
    sums.pull = sums.pull + attractor.offset * onlyIf(excess > 0, excess * attractor.strength());
  }

  static FLOCKD_FORMULA void finish(Sums& sums, const Observer<D>& self) {
    sums.weight = length(sums.pull) * self.param(&SpeciesNumbers::attractor_weight);
  }

  static FLOCKD_FORMULA LaneDesire<D> steer(const Sums& sums, const Self<D>& /*self*/) {
    return {sums.pull, sums.weight};
  }
};
