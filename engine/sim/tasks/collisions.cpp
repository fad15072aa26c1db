// Two bodies that overlap by d, and close at the speed c, share the change of velocity
// max(c + 0.5 d / dt, 0) in inverse proportion to their masses. So momentum is kept, they do not
// bounce, and no dt is too long. A wall has an infinite mass.
#include "engine/sim/neighbours/search.h"
#include "engine/sim/tasks/touching.h"

namespace flockd {
namespace {

constexpr double kOverlapUndoneInATick = 0.5;

class Collider {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): set as far as they are read
  explicit Collider(Batch& batch) : batch_(batch) { std::fill_n(depths_.begin(), batch.size, 0); }

  void meet(uint32_t population) {
    const Population& others = batch_.state.populations[population];
    const auto has_mass = [&](uint32_t species) { return batch_.world.species[species].mass > 0; };
    if (others.grid.size() == 0 || std::ranges::none_of(others.params.species, has_mass)) return;
    const PerSpecies<float> reach{.largest = kListingMargin *
                                             (batch_.params[&SpeciesNumbers::body_radius].largest +
                                              others.params[&SpeciesNumbers::body_radius].largest)};
    const auto visit = [&](size_t i, std::span<const uint32_t> rows) {
      if (batch_.speciesOf(i).mass == 0) return;
      for (const uint32_t row : rows) meetAgent(i, {population, row});
    };
    listNeighbours(batch_, {others.grid, reach}, std::cref(visit));
  }

  // The nearest wall alone pushes, since the pieces of one wall would each push again.
  void meetWalls(size_t i) {
    const double radius = radiusOf(i);
    const Vec3 point = batch_.pointOf(i);
    const Terrain* terrain = batch_.world.terrain;
    const bool is_near = terrain != nullptr && terrain->mayBeNear(batch_.placeOf(i), radius);
    std::optional<Vec3> nearest;
    Walls(batch_.world.space, is_near ? terrain : nullptr)
        .forEachIn(widened({point, point}, radius), [&](const Wall& wall) {
          const Vec3 way = wall.wayFrom(point);
          if (length(way) < (nearest ? length(*nearest) : radius)) nearest = way;
        });
    if (nearest) push(i, unit(*nearest), radius - length(*nearest), {}, 1, {kNobody, kNobody});
  }

  // One for each agent, so that the claims of a crush do not grow with its pairs.
  void claimDeepest(size_t i) const {
    if (depths_[i] > 0)
      batch_.scratch.output.claims.push_back({Claim::Kind::kCollide, batch_.where(i), deepest(i)});
  }

 private:
  double radiusOf(size_t i) const { return batch_.numberOf(&SpeciesNumbers::body_radius, i); }
  Claim::Where deepest(size_t i) const { return {deepest_populations_[i], deepest_rows_[i]}; }

  void meetAgent(size_t i, Claim::Where where) {
    const Population& others = batch_.state.populations[where.population];
    const Agent other = others.grid.agents().get(where.index);
    const double mass = batch_.world.species[other.species].mass;
    const Vec3 offset = batch_.world.space.offset(batch_.placeOf(i), other.place);
    const double overlap =
        radiusOf(i) + others.numberOf(&SpeciesNumbers::body_radius, where.index) - length(offset);
    if (mass == 0 || overlap <= 0) return;
    push(i, offset == Vec3{} ? directionBetween(i, other.id) : unit(offset), overlap,
         other.velocity.as<double>(), mass / (mass + batch_.speciesOf(i).mass), where);
  }

  // For two on one point. It is the opposite for the other.
  Vec3 directionBetween(size_t i, uint32_t other_id) const {
    const uint32_t id = batch_.agents.id[batch_.first + i];
    return directionFromId(id ^ other_id, batch_.world.space.dimensions()) *
           (id < other_id ? 1.0 : -1.0);
  }

  void push(size_t i, Vec3 towards, double overlap, Vec3 other_velocity, double share,
            Claim::Where other) {
    const double closing = dot(batch_.velocityOf(i) - other_velocity, towards);
    const double change =
        std::max(closing + kOverlapUndoneInATick * overlap / batch_.world.dt, 0.0);
    Batch::put(batch_.next, i, batch_.get(batch_.next, i) - towards * (share * change));
    if (overlap <= depths_[i]) return;
    depths_[i] = overlap;
    deepest_populations_[i] = other.population;
    deepest_rows_[i] = other.index;
  }

  Batch& batch_;
  Batch::Values<double> depths_;
  Batch::Values<uint32_t> deepest_populations_, deepest_rows_;
};

}  // namespace

void pushBodies(Batch& batch) {
  bool has_mass = false;
  for (size_t i = 0; i < batch.size; ++i) {
    const SpeciesParams& species = batch.speciesOf(i);
    const double lost = std::min(species.friction * batch.world.dt, 1.0);
    Batch::put(batch.next, i, batch.get(batch.next, i) - batch.velocityOf(i) * lost);
    has_mass |= species.mass > 0;
  }
  if (!has_mass) return;
  Collider collider(batch);
  for (uint32_t population = 0; population < batch.state.populations.size(); ++population)
    collider.meet(population);
  for (size_t i = 0; i < batch.size; ++i) {
    if (batch.speciesOf(i).mass > 0) collider.meetWalls(i);
    collider.claimDeepest(i);
  }
}

}  // namespace flockd
