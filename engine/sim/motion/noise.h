// Turns the next velocity by a random angle; in 3-D, about a random perpendicular. The angle is
// uniform within noise / 2, or under some laws bell-shaped with the deviation `noise`.
template <int D>
struct Noise {
  static constexpr Purpose kRandomFor = Purpose::kNoise;

  static bool applies(const StepView& /*world*/, const SpeciesParams& species) {
    return static_cast<float>(species.noise) != 0;
  }

  static FLOCKD_FORMULA Vector<D> decide(const Self<D>& self) {
    const Real draw = self.law().has_bell_noise ? self.randomBell(0) : self.random(0);
    const Vector<2> turn =
        onCircle(draw * self.param(&SpeciesNumbers::noise) * (std::numbers::inv_pi_v<float> / 2));
    const Vector<D> next = self.next();
    if constexpr (D == 2) {
      return next * turn[0] + Vector<2>{{-next[1], next[0]}} * turn[1];
    } else {
      const Vector<3> side = perpendicular(unit(next), onCircle(self.random(1))) * length(next);
      return next * turn[0] + side * turn[1];
    }
  }

  // (cos, sin) of so many turns, by a series at a quarter of the angle and two doublings.
  static FLOCKD_FORMULA Vector<2> onCircle(Real turns) {
    const Real whole = (turns + 0x1.8p23F) - 0x1.8p23F;
    const Real x = (turns - whole) * (std::numbers::pi_v<float> / 2), x2 = x * x;
    const Real sine = x + x * x2 * (-1.F / 6 + x2 * (1.F / 120 + x2 * (-1.F / 5040)));
    return doubled(doubled({{squareRoot(1 - sine * sine), sine}}));
  }

  static FLOCKD_FORMULA Vector<2> doubled(const Vector<2>& turn) {
    return {{1 - 2 * turn[1] * turn[1], 2 * turn[1] * turn[0]}};
  }

  // A unit perpendicular, `round` the unit vector n (Duff et al. 2017).
  static FLOCKD_FORMULA Vector<3> perpendicular(const Vector<3>& n, const Vector<2>& round) {
    const Real sign = choose(n[2] < 0, all(-1), all(1));
    const Real a = -1 / (sign + n[2]), b = n[0] * n[1] * a;
    const Vector<3> first{{1 + sign * n[0] * n[0] * a, sign * b, -(sign * n[0])}};
    const Vector<3> second{{b, sign + n[1] * n[1] * a, -n[1]}};
    return first * round[0] + second * round[1];
  }
};
