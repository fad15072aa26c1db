// The ways in which a direction becomes a velocity.

// Reynolds' steering, as a change of velocity: towards full speed in a direction, within a force.
template <int D>
FLOCKD_FORMULA Vector<D> steering(const Self<D>& self, const Vector<D>& direction, Real force) {
  const Real size = length(direction);
  const Vector<D> wanted = direction * (self.tired(&SpeciesNumbers::max_speed) / size);
  return onlyIf(size > 0, limit((wanted - self.velocity()) * self.dt(), force));
}

// The next velocity, with what a behaviour desires.
template <int D>
FLOCKD_FORMULA Vector<D> steeredBy(const Self<D>& self, const LaneDesire<D>& desire, Param force) {
  const Vector<D> change =
      self.law().accelerates ? steering(self, desire.direction, self.param(force))
                             : withLength(desire.direction, self.param(&SpeciesNumbers::max_speed));
  return choose(desire.weight == 0, self.next(), self.next() + change * desire.weight);
}

// For laws of constant speed: full speed in a direction, or straight on if there is none.
template <int D>
FLOCKD_FORMULA Vector<D> headingFor(const Self<D>& self, const Vector<D>& desired) {
  const Vector<D> direction = choose(dot(desired, desired) > 0, desired, self.velocity());
  return self.withOwnDirection(dot(direction, direction) == 0,
                               withLength(direction, self.param(&SpeciesNumbers::max_speed)),
                               &SpeciesNumbers::max_speed);
}

// A neighbour on the very same point adds 0 / 0 to a sum of directions away from neighbours.
// Looking for that NaN afterwards keeps the case out of the neighbour loop.
template <int D>
FLOCKD_FORMULA Vector<D> partedFromCoincident(const Self<D>& self, const Vector<D>& away) {
  return self.withOwnDirection(isNaN(away[0]), away);
}
