#include "engine/sim/tasks/features.h"

#include "engine/sim/neighbours/ranking.h"
#include "engine/sim/neighbours/search.h"
#include "engine/sim/tasks/goal_way.h"

namespace flockd {
namespace {

using Group = FeatureGroup::Kind;

// In one go and four at a time, since the compiler would branch on each value.
void keepWithinOne(std::span<float> values) {
  using Four [[gnu::vector_size(16), gnu::aligned(4)]] = float;
  constexpr Four kOne{1, 1, 1, 1};
  const size_t whole = values.size() / 4 * 4;
  for (size_t at = 0; at < whole; at += 4) {
    Four& four = *reinterpret_cast<Four*>(&values[at]);
    const Four low = four < kOne ? four : kOne;
    four = low > -kOne ? low : -kOne;
  }
  for (float& value : values.subspan(whole)) value = value < 1 ? std::max(value, -1.0F) : 1;
}

float inverseOf(double scale) { return scale > 1e-30 ? static_cast<float>(1 / scale) : 0; }

// The share of a ray that is free, as far as the edges of a walled world go.
double shareWithinEdges(const Space& space, Vec3 from, Vec3 ray) {
  double share = 1;
  for (int axis = 0; axis < space.dimensions() && !space.wraps(); ++axis) {
    const double room = ray[axis] > 0 ? space.size()[axis] - from[axis] : from[axis];
    if (room < share * std::abs(ray[axis])) share = room / std::abs(ray[axis]);
  }
  return share;
}

// Writes the features of the chosen agents of one species in a batch.
template <int D>
class FeatureWriter {
 public:
  struct Chosen {
    uint32_t in_batch, in_selection;
  };

  FeatureWriter(Batch& batch, uint32_t species, std::span<const Chosen> chosen,
                const FeatureRows& rows)
      : batch_(batch),
        state_(batch.state),
        species_(state_.model->settings.species[species]),
        groups_(state_.model->feature_groups[species]),
        chosen_(chosen),
        rows_(rows) {}

  void writeAll() const {
    for (const Chosen& one : chosen_) rows_.standings[one.in_selection] = Standing::kUnderWay;
    for (const FeatureGroup& group : groups_) {
      if (group.first + group.size > rows_.width) return;
      switch (group.kind) {
        case Group::kPosition: forEach(group, &FeatureWriter::writePosition); break;
        case Group::kVelocity: forEach(group, &FeatureWriter::writeVelocity); break;
        case Group::kEnergy: forEach(group, &FeatureWriter::writeEnergy); break;
        case Group::kRays: forEach(group, &FeatureWriter::writeRays); break;
        case Group::kField: forEach(group, &FeatureWriter::writeField); break;
        case Group::kGoal: writeGoals(group); break;
        case Group::kFood: writeFood(group); break;
        case Group::kNearest: writeNearest(group); break;
      }
    }
  }

 private:
  static constexpr size_t kSlot = 2 * D + 1;
  static constexpr float kTiny = 1e-36F;  // so that a neighbour on the very spot has no direction

  float* outOf(const Chosen& one, const FeatureGroup& group) const {
    return &rows_.values[one.in_selection * rows_.width + group.first];
  }
  [[gnu::always_inline]] void forEach(const FeatureGroup& group,
                                      void (FeatureWriter::*write)(size_t, float*) const) const {
    for (const Chosen& one : chosen_) (this->*write)(one.in_batch, outOf(one, group));
  }
  static void put(Vec3 vector, float scale, float* out) {
    for (int axis = 0; axis < D; ++axis) out[axis] = static_cast<float>(vector[axis]) * scale;
  }

  void writePosition(size_t i, float* out) const {
    const float scale = batch_.world.space.wraps() ? 0x1p-31F : 0x1p-30F;
    for (int axis = 0; axis < D; ++axis)
      out[axis] = static_cast<float>(batch_.agents.position[axis][batch_.first + i]) * scale - 1;
  }
  void writeVelocity(size_t i, float* out) const {
    put(batch_.velocityOf(i), inverseOf(species_.max_speed), out);
  }
  void writeEnergy(size_t i, float* out) const { *out = batch_.agents.energy[batch_.first + i]; }

  void writeRays(size_t i, float* out) const {
    const Terrain* terrain = batch_.world.terrain;
    const double range = std::min(species_.look_ahead, batch_.world.diagonal);
    const bool is_near = terrain != nullptr && terrain->mayBeNear(batch_.placeOf(i), range);
    const Vec3 from = batch_.pointOf(i);
    for (const Vec3& direction : species_.role.observes.ray_directions) {
      double share = shareWithinEdges(batch_.world.space, from, direction * range);
      if (is_near) share *= terrain->cast(from, direction * (range * share)).value_or(Hit{1}).share;
      *out++ = static_cast<float>(1 - share);
    }
  }

  void writeField(size_t i, float* out) const {
    const int reach = static_cast<int>(species_.role.observes.field);
    const auto [x, y] = state_.field.cellAt(batch_.pointOf(i));
    for (int up = -reach; up <= reach; ++up) {
      for (int right = -reach; right <= reach; ++right) {
        *out++ =
            state_.field.valueLeftIn({x + right, y + up}, state_.progress.tallies.covered_cells);
      }
    }
  }

  void writeGoals(const FeatureGroup& group) const {
    const std::optional<uint32_t> delivered = species_.role.delivered_species;
    const std::optional<std::vector<GoalOfLoad>> loads =
        delivered ? std::optional(loadsUnderWay(*delivered)) : std::nullopt;
    for (const Chosen& one : chosen_) {
      const Place place = batch_.placeOf(one.in_batch);
      const GoalWay way =
          loads ? wayOfNearest(*loads, place)
                : goalWayOf(batch_.world, batch_.agents, batch_.first + one.in_batch, place);
      float* out = outOf(one, group);
      put(way.direction, 1, out);
      out[D] = static_cast<float>(way.distance / batch_.world.diagonal);
      if (way.has_arrived) rows_.standings[one.in_selection] = Standing::kArrived;
    }
  }

  struct GoalOfLoad {
    Place place;
    GoalWay way;
  };

  std::vector<GoalOfLoad> loadsUnderWay(uint32_t species) const {
    const Agents& agents = state_.populations[membershipOf(species).population].grid.agents();
    std::vector<GoalOfLoad> loads;
    for (size_t row = 0; row < agents.size(); ++row) {
      if (agents.species[row] != species) continue;
      const GoalWay way = goalWayOf(batch_.world, agents, row, agents.placeOf(row));
      if (!way.has_arrived) loads.push_back({agents.placeOf(row), way});
    }
    return loads;
  }

  GoalWay wayOfNearest(std::span<const GoalOfLoad> loads, const Place& place) const {
    if (loads.empty()) return {.has_arrived = true};
    stopIfAbandoned(batch_.abandon);
    return std::ranges::min_element(loads, {},
                                    [&](const GoalOfLoad& load) {
                                      const Vec3 way = batch_.world.space.offset(place, load.place);
                                      return dot(way, way);
                                    })
        ->way;
  }

  void writeFood(const FeatureGroup& group) const {
    const AgentGrid& food = state_.food.grid;
    Batch::Values<uint32_t> nearest;
    if (food.size() == 0 ||
        !findNearest(batch_, {food, batch_.params[&SpeciesNumbers::food_radius]}, nearest))
      return;
    for (const Chosen& one : chosen_) {
      if (nearest[one.in_batch] == kNobody) continue;
      const Vec3 offset = batch_.world.space.offset(batch_.placeOf(one.in_batch),
                                                    food.agents().placeOf(nearest[one.in_batch]));
      float* out = outOf(one, group);
      put(unit(offset), 1, out);
      out[D] = static_cast<float>(1 - length(offset) / species_.food_radius);
    }
  }

  void writeNearest(const FeatureGroup& group) const {
    const Membership membership = membershipOf(group.species);
    const AgentGrid& observed = state_.perceived(membership.population);
    const bool is_mixed = state_.populations[membership.population].params.species.size() > 1;
    const size_t wanted = species_.role.observes.nearest;
    Ranking ranking;
    for (size_t done = 0; done < std::min(wanted, observed.size()); done += kRanksAtOnce) {
      ranking.start(batch_, /*after_the_last=*/done > 0);
      rankNeighbours(batch_, observed, is_mixed ? membership.bit : kEverySpecies, ranking);
      writeRanks(group, done, std::min<size_t>(kRanksAtOnce, wanted - done), observed.agents(),
                 ranking);
    }
  }

  // A direction and a closeness are far easier to learn from than an offset, which is least where
  // it matters most. No branch could foresee who has a neighbour, so an empty slot is the first
  // agent times 0.
  void writeRanks(const FeatureGroup& group, size_t done, size_t ranks, const Agents& others,
                  const Ranking& ranking) const {
    const float per_length = inverseOf(species_.perception_radius);
    const float per_speed = inverseOf(batch_.world.species[group.species].max_speed);
    std::array<float, D> per_fraction{};
    std::array<const uint32_t*, D> positions{};
    std::array<const float*, D> velocities{};
    for (int axis = 0; axis < D; ++axis) {
      per_fraction[axis] = static_cast<float>(batch_.world.space.quantum()[axis]) * per_length;
      positions[axis] = others.position[axis].data();
      velocities[axis] = others.velocity[axis].data();
    }
    for (const Chosen one : chosen_) {
      const Place here = batch_.placeOf(one.in_batch);
      float* out = outOf(one, group) + done * kSlot;
      for (size_t rank = 0; rank < ranks; ++rank, out += kSlot) {
        const uint32_t number = ranking.ranks[rank].number[one.in_batch];
        const uint32_t is_seen = number != kNobody ? 1 : 0, row = number * is_seen;
        const auto seen = static_cast<float>(is_seen);
        std::array<float, D> offset{};  // in perception radii
        float distance2 = kTiny;
#pragma GCC unroll 3
        for (int axis = 0; axis < D; ++axis) {
          const auto fractions =
              static_cast<int32_t>((positions[axis][row] - here[axis]) * is_seen);
          offset[axis] = static_cast<float>(fractions) * per_fraction[axis];
          distance2 += offset[axis] * offset[axis];
          out[D + axis] = velocities[axis][row] * seen * per_speed + 0;
        }
        const float distance = std::sqrt(distance2), inverse = 1 / distance;
#pragma GCC unroll 3
        for (int axis = 0; axis < D; ++axis) out[axis] = offset[axis] * inverse;
        out[kSlot - 1] = (1 - distance) * seen;
      }
    }
  }

  Membership membershipOf(uint32_t species) const {
    return state_.model->populations.memberships[species];
  }

  Batch& batch_;
  const WorldState& state_;
  const Species& species_;
  const std::vector<FeatureGroup>& groups_;
  std::span<const Chosen> chosen_;
  const FeatureRows& rows_;
};

template <int D>
void writeFeatures(Batch& batch, const AgentSelection& selection, const FeatureRows& rows) {
  using Chosen = typename FeatureWriter<D>::Chosen;
  std::array<Chosen, Batch::kCapacity> chosen;  // NOLINT(*-member-init): set up to `count`
  for (const uint32_t species : batch.params.species) {
    size_t count = 0;
    for (uint32_t i = 0; i < batch.size; ++i) {
      chosen[count] = {i, selection.indexOf(batch.agents.id[batch.first + i])};
      count += chosen[count].in_selection != AgentSelection::kAbsent &&
               batch.agents.species[batch.first + i] == species;
    }
    if (count > 0) FeatureWriter<D>(batch, species, {chosen.data(), count}, rows).writeAll();
  }
}

}  // namespace

void observeFeatures(const WorldState& state, const AgentSelection& selection,
                     const FeatureRows& rows) {
  constexpr size_t kRowsForAThread = 4 * Batch::kCapacity;
  std::ranges::fill(rows.values, 0);
  std::ranges::fill(rows.standings, Standing::kGone);
  const auto write = state.model->space.dimensions() == 2 ? writeFeatures<2> : writeFeatures<3>;
  for (uint32_t population = 0; population < state.populations.size(); ++population) {
    const Column<uint32_t>& ids = state.populations[population].grid.agents().id;
    if (std::ranges::all_of(
            ids, [&](uint32_t id) { return selection.indexOf(id) == AgentSelection::kAbsent; }))
      continue;
    inParallel(state.populations[population].grid.size(), kRowsForAThread,
               [&](size_t begin, size_t end) {
                 Batch batch(state, population);
                 forEachBatch(batch, begin, end, [&](Batch& one) { write(one, selection, rows); });
               });
  }
  keepWithinOne(rows.values);
}

}  // namespace flockd
