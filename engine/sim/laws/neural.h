// A small network turns six numbers that an agent perceives into gains for six directions:
//   a = max_force * limit(sum(gain * direction), 1)
// Neither depends on the world's axes, so one network serves every heading, in 2-D and 3-D.
// The stranger is the nearest that the agent flees, or if it flees no species, that it chases.
template <int D>
struct Neural {
  static constexpr LawFacts kFacts{
      .name = "neural",
      .keys =
          "separation_radius alignment_radius cohesion_radius fov min_speed max_force "
          "steering_force network",
      .defaults = defaultsOf({{"weights.chase", 0}, {"weights.flee", 0}}),
      .accelerates = true};

  using SumsAs = Linear<D>;
  using Sums = typename SumsAs::Sums;

  static FLOCKD_FORMULA Lookup lookup(const SpeciesParams& species) {
    return species.flees ? Lookup{&Relations::flees, &SpeciesNumbers::flee_radius}
                         : Lookup{&Relations::chases, &SpeciesNumbers::perception_radius};
  }

  static FLOCKD_FORMULA Vector<D> decide(const Sums& sums, const Self<D>& self) {
    const Vector<D> velocity = self.velocity();
    if (self.network().layers == 0) return velocity;
    const auto stranger = self.nearest();
    const Vector<D> forward = unit(velocity), approach = unit(stranger.offset);
    const Vector<D> its_course = unit(stranger.velocity);
    const Real aim = -dot(its_course, approach);
    const Real top_speed = maximum(self.param(&SpeciesNumbers::max_speed), all(1e-20F));

    // In the order of Network::kInputs, and then of Network::kOutputs.
    Signals values;
    values[0] = minimum(length(velocity) / top_speed, all(1));
    values[1] = sums.centre_count / (sums.centre_count + 4);
    values[2] = stranger.closeness;
    values[3] = dot(forward, approach);
    values[4] = aim;
    values[5] = dot(forward, its_course);
    evaluate(self.network(), values);
    const Vector<D> pull = forward * values[0] +
                           limit(partedFromCoincident(self, sums.away), all(1)) * values[1] +
                           unit(sums.heading) * values[2] + unit(sums.centre) * values[3] +
                           approach * values[4] - unit(approach + its_course * aim) * values[5];
    return velocity + limit(pull, all(1)) * self.param(&SpeciesNumbers::tick_force);
  }
};
