// An agent casts a line look_ahead long. Where it hits at the share s of its length, on a surface
// with the normal n: a += weights.obstacle * (1 - s) * steer(along the surface + (1 - s) * n).
// One that follows a route needs none of this, since its path already goes round. Nor does
// one with a slot, under the safety layer.
struct AvoidObstacles {
  static constexpr const char* kName = "obstacle";
  static constexpr Those kFor = Those::kNearSolids;
  static constexpr Param kForce = &SpeciesNumbers::tick_steering_force;

  static bool applies(const StepView& world, const SpeciesParams& species) {
    return world.terrain != nullptr && !species.has_route;
  }

  static FLOCKD_FORMULA AgentDesire steer(const OneAgent& self) {
    const SpeciesParams& species = self.species();
    if (species.has_route || self.clearance() > species.look_ahead) return {};
    if (self.world().has_fence && species.slot_count > 0 && self.waypoint() > 0) return {};
    const Vec3 heading = self.heading();
    const double look_ahead = std::min(species.look_ahead, self.world().diagonal);
    const std::optional<Hit> hit = self.cast(heading * look_ahead);
    if (!hit) return {};
    const Vec3 slide = slideAlong(heading, hit->normal);
    const Vec3 along = unit(dot(slide, slide) > 1e-12 ? slide : leftOf(heading));
    return {along + hit->normal * (1 - hit->share), species.obstacle_weight * (1 - hit->share)};
  }
};
