// Prey is caught when it is within the catch_radius of `catchers` predators at once. The nearest so
// many claim it together.
#include <tuple>

#include "engine/sim/neighbours/search.h"
#include "engine/sim/tasks/touching.h"

namespace flockd {
namespace {

// Keeps of each prey's claims the nearest, if there are enough.
size_t keepEnough(const Batch& batch, std::span<Claim> claims) {
  const auto rank = [&](const Claim& claim) {
    const Agents& predators = batch.state.populations[claim.agent.population].grid.agents();
    return std::tuple(claim.target.index, claim.distance, predators.id[claim.agent.index]);
  };
  std::ranges::sort(claims, {}, rank);
  size_t kept = 0;
  for (size_t begin = 0, end = 0; begin < claims.size(); begin = end) {
    const uint32_t prey = claims[begin].target.index;
    while (end < claims.size() && claims[end].target.index == prey) ++end;
    const uint32_t needed = batch.speciesOf(prey - batch.first).catchers;
    for (size_t i = 0; i < needed && end - begin >= needed; ++i) claims[kept++] = claims[begin + i];
  }
  return kept;
}

void claimFor(Batch& batch, uint32_t population) {
  const Population& predators = batch.state.populations[population];
  const PerSpecies<uint32_t>& chases = predators.params.relations[batch.population].chases;
  if (!chases.used() || predators.grid.size() == 0) return;
  const Agents& table = predators.grid.agents();
  std::vector<Claim>& claims = batch.scratch.output.claims;
  const auto visit = [&](size_t i, std::span<const uint32_t> rows) {
    const uint32_t needed = batch.speciesOf(i).catchers;
    if (needed == 1) return;
    const uint32_t bit =
        batch.state.model->populations.memberships[batch.agents.species[batch.first + i]].bit;
    const size_t first = claims.size();
    for (const uint32_t row : rows) {
      const double distance =
          length(batch.world.space.offset(batch.placeOf(i), table.placeOf(row)));
      if ((chases.of(table.species[row]) & bit) != 0 &&
          distance < predators.numberOf(&SpeciesNumbers::catch_radius, row))
        claims.push_back({Claim::Kind::kCatchJointly, {population, row}, batch.where(i), distance});
    }
    // So that the claims of a crush do not grow with its pairs.
    if (claims.size() > first + needed)
      claims.resize(first + keepEnough(batch, std::span(claims).subspan(first)));
  };
  const PerSpecies<float> reach{.largest = kListingMargin *
                                           predators.params[&SpeciesNumbers::catch_radius].largest};
  listNeighbours(batch, {predators.grid, reach}, std::cref(visit));
}

}  // namespace

void findJointCatches(Batch& batch) {
  std::vector<Claim>& claims = batch.scratch.output.claims;
  const size_t first = claims.size();
  for (uint32_t population = 0; population < batch.state.populations.size(); ++population)
    claimFor(batch, population);
  claims.resize(first + keepEnough(batch, std::span(claims).subspan(first)));
}

}  // namespace flockd
