#include "engine/sim/state/populations.h"

#include <algorithm>
#include <bit>
#include <numbers>
#include <numeric>
#include <utility>

#include "common/exact_math.h"
#include "engine/sim/state/named_columns.h"

namespace flockd {
namespace {

constexpr size_t kSpeciesPerPopulation = 32;  // the bits of a relation
// Nearest neighbours beyond the reach take several times as long to find, so it has some to spare.
constexpr double kReachForNearest = 1.25;
constexpr double kRadiansPerDegree = std::numbers::pi / 180;

double reachOf(const Species& species) {
  return std::max({species.perception_radius, species.separation_radius, species.alignment_radius,
                   species.cohesion_radius});
}

double viewLimit(const Species& species) {
  const double cosine = exact::cos(species.fov / 2 * kRadiansPerDegree);
  return species.fov < 360 ? cosine * std::abs(cosine) : SpeciesNumbers::kAllRound;
}

bool lists(const Names& names, const Species& species) {
  return std::ranges::find(names, species.name) != names.end();
}

bool flocksWith(const Species& one, const Species& other) {
  if (one.flocks_with) return lists(*one.flocks_with, other);
  if (!factsOf(one.law).has_body) return &one == &other;
  // Those who walk the same way form one stream.
  return one.goal == other.goal && one.waypoints == other.waypoints &&
         one.direction == other.direction;
}

bool keepsClearOf(const Species& one, const Species& other) {
  return one.keeps_clear_of ? lists(*one.keeps_clear_of, other) : !lists(one.chases, other);
}

// People go by distance alone.
double nearestNeighboursOf(const Species& species) {
  return factsOf(species.law).has_body ? 0 : species.nearest_neighbors;
}

SpeciesParams paramsOf(const Species& one, double dt) {
  const LawFacts& law = factsOf(one.law);
  const double turn = std::min(one.max_turn_rate.value_or(1e30) * dt, 180.0) * kRadiansPerDegree;
  SpeciesParams params;
  static_cast<NumericKeys&>(params) = one;
  params.nearest_neighbors = nearestNeighboursOf(one);
  params.tick_force = one.max_force * dt;
  params.tick_steering_force = one.steering_force * dt;
  params.tick_energy_use = one.energy_use * dt;
  params.wall_force = law.accelerates ? params.tick_force : one.max_speed;
  params.lowest_speed = one.formation ? 0 : law.has_constant_speed ? one.max_speed : one.min_speed;
  params.idle_speed = one.hasRoute() || one.direction || one.role.own_goal ? 0 : one.max_speed;
  params.view_limit = viewLimit(one);
  params.turn_cos = exact::cos(turn);
  params.turn_sin = exact::sin(turn);
  params.law = &law;
  params.home = one.home;
  params.direction = one.direction;
  params.slots = one.slots ? one.slots->data() : nullptr;
  params.slot_count = one.slots ? one.slots->size() : 0;
  params.has_route = one.hasRoute();
  params.loops_route = one.loop_waypoints;
  params.has_parties = one.party_size > 1;
  params.limits_turns = one.max_turn_rate.has_value();
  params.chases = !one.chases.empty() &&
                  (one.chase_weight != 0 || one.ownKey(&NumericKeys::chase_weight) != nullptr);
  params.has_own_goal = one.role.own_goal.has_value();
  params.catchers = one.role.catchers;
  params.mass = one.role.mass;
  params.friction = one.role.friction;
  params.flees = !one.flees.empty();
  params.has_force = one.force_rule != nullptr;
  return params;
}

using Numbers = std::array<double, PopulationParams::kNumbers>;
using Sources = std::array<OwnNumber::Source, PopulationParams::kNumbers>;

Numbers numbersOf(const SpeciesNumbers& numbers) { return std::bit_cast<Numbers>(numbers); }

// Where the agents of a species get each of their numbers from.
Sources sourcesOf(const Species& one, const Names& columns, double dt) {
  Species probe = one;
  const auto numbers_for = [&](const NumericKeys& keys) {
    static_cast<NumericKeys&>(probe) = keys;
    return numbersOf(paramsOf(probe, dt));
  };
  Sources sources;
  std::ranges::transform(numbers_for(one), sources.begin(),
                         [](double value) { return OwnNumber::Source{static_cast<float>(value)}; });
  for (const OwnKey& own : one.own_keys) {
    const Numbers at_0 = numbers_for({}), at_1 = numbers_for(own.multiples);
    for (size_t number = 0; number < sources.size(); ++number) {
      if (at_1[number] != at_0[number])
        sources[number] = {static_cast<float>(at_1[number]), indexOfColumn(columns, own.key->name)};
    }
  }
  return sources;
}

bool changesInZones(size_t number) {
  constexpr std::array<Param, 3> kSpeeds{&SpeciesNumbers::max_speed, &SpeciesNumbers::lowest_speed,
                                         &SpeciesNumbers::idle_speed};
  return std::ranges::any_of(kSpeeds,
                             [&](Param one) { return PopulationParams::indexOf(one) == number; });
}

bool isPredator(const Species& one, const std::vector<Species>& all) {
  return !one.chases.empty() ||
         std::ranges::any_of(all, [&](const Species& other) { return lists(other.flees, one); });
}

// How far off an obstacle can matter.
double solidReachOf(const Species& one, const Settings& settings) {
  const double stride = 1.001 * one.max_speed * settings.highestSpeedFactor() * settings.dt;
  if (factsOf(one.law).has_body) return std::max({one.perception_radius, one.body_radius, stride});
  return one.hasRoute() ? stride : std::max(one.look_ahead, stride);
}

// All the lanes of a population run one network, and one rule of each kind.
bool runTheSameCode(const Species& a, const Species& b) {
  const auto are_alike = [](const auto& one, const auto& other) {
    return one && other ? one->computesAs(*other) : one == other;
  };
  return !factsOf(a.law).reads("network") && are_alike(a.law_rule, b.law_rule) &&
         are_alike(a.force_rule, b.force_rule);
}

std::vector<std::vector<uint32_t>> groupSpecies(const std::vector<Species>& species) {
  std::vector<std::tuple<Law, bool, double>> kinds;
  for (const Species& one : species)
    kinds.emplace_back(one.law, isPredator(one, species), nearestNeighboursOf(one));
  std::vector<uint32_t> order(species.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(
      order, {}, [&](uint32_t index) { return std::pair(kinds[index], -reachOf(species[index])); });
  std::vector<std::vector<uint32_t>> groups;
  for (const uint32_t index : order) {
    const Species& one = species[index];
    if (groups.empty() || kinds[groups.back()[0]] != kinds[index] ||
        !runTheSameCode(species[groups.back()[0]], one) ||
        reachOf(species[groups.back()[0]]) > 2 * reachOf(one) ||
        groups.back().size() == kSpeciesPerPopulation) {
      groups.emplace_back();
    }
    groups.back().push_back(index);
  }
  for (std::vector<uint32_t>& group : groups) std::ranges::sort(group);
  return groups;
}

}  // namespace

template <class T>
const T* Populations::keep(std::vector<T> values) {
  return std::get<std::deque<std::vector<T>>>(arrays_).emplace_back(std::move(values)).data();
}

template <class T>
PerSpecies<T> Populations::perSpecies(std::span<const uint32_t> members, auto value_of) {
  const auto value = [&](uint32_t index) { return static_cast<T>(value_of(index)); };
  PerSpecies<T> values{nullptr, value(members.front())};
  if (std::ranges::all_of(members, [&](uint32_t index) { return value(index) == values.largest; }))
    return values;
  std::vector<T> each(species.size());
  for (const uint32_t index : members)
    values.largest = std::max(values.largest, each[index] = value(index));
  values.of_species = keep(std::move(each));
  return values;
}

Populations::Populations(const Settings& settings) : memberships(settings.species.size()) {
  for (const Species& one : settings.species) {
    species.push_back(paramsOf(one, settings.dt));
    species.back().catches_alone = std::ranges::any_of(settings.species, [&](const Species& prey) {
      return prey.role.catchers == 1 && lists(one.chases, prey);
    });
    if (one.network) species.back().network = viewOf(*one.network);
  }
  for (const std::vector<uint32_t>& group : groupSpecies(settings.species)) {
    for (size_t slot = 0; slot < group.size(); ++slot)
      memberships[group[slot]] = {static_cast<uint32_t>(params.size()), 1U << slot};
    params.push_back({.species = {keep(group), group.size()}, .law = species[group[0]].law});
  }
  for (PopulationParams& population : params) describe(population, settings);
}

NetworkView Populations::viewOf(const Network& network) {
  NetworkView view;
  std::vector<float> weights;
  for (const Network::Layer& layer : network.layers) {
    view.units[view.layers++] = static_cast<int>(layer.size());
    for (const Network::Unit& unit : layer) weights.insert(weights.end(), unit.begin(), unit.end());
  }
  view.weights = keep(std::move(weights));
  return view;
}

void Populations::describe(PopulationParams& population, const Settings& settings) {
  bool aligns_as_it_coheres = true;
  std::vector<Numbers> numbers(species.size());
  for (const uint32_t index : population.species) {
    const Species& one = settings.species[index];
    population.reach = std::max(population.reach, reachOf(one));
    population.solid_reach = std::max(population.solid_reach, solidReachOf(one, settings));
    population.narrow_view |= one.fov < 360;
    aligns_as_it_coheres &= one.alignment_radius == one.cohesion_radius;
    numbers[index] = numbersOf(species[index]);
  }
  for (size_t number = 0; number < PopulationParams::kNumbers; ++number) {
    population.numbers[number] = perSpecies<float>(
        population.species, [&](uint32_t index) { return numbers[index][number]; });
  }
  describeOwnNumbers(population, settings);
  const Species& first = settings.species[population.species[0]];
  if (first.law_rule) population.law_rule = first.law_rule->view();
  if (first.force_rule) population.force = first.force_rule->view();
  if (population.nearestNeighbours() > 0) population.reach *= kReachForNearest;
  population.layout = RowLayout(settings.space(), population.reach);
  population.relations = relationsOf(population, settings);
  population.plain_sight = !population.narrow_view && aligns_as_it_coheres &&
                           population.relations[&population - params.data()].heeds_all;
}

void Populations::describeOwnNumbers(PopulationParams& population, const Settings& settings) {
  const auto has_spread = [&](uint32_t index) { return !settings.species[index].own_keys.empty(); };
  if (settings.zones.empty() && std::ranges::none_of(population.species, has_spread)) return;
  const Names columns = namedColumnsFor(settings);
  std::vector<Sources> sources(species.size());
  for (const uint32_t index : population.species)
    sources[index] = sourcesOf(settings.species[index], columns, settings.dt);

  std::vector<OwnNumber> own;
  for (size_t number = 0; number < PopulationParams::kNumbers; ++number) {
    std::vector<OwnNumber::Source> each;
    for (const Sources& of_one : sources) each.push_back(of_one[number]);
    const bool is_zoned = !settings.zones.empty() && changesInZones(number);
    const auto has_column = [](OwnNumber::Source source) { return source.column != kNoColumn; };
    if (!is_zoned && std::ranges::none_of(each, has_column)) continue;
    PerSpecies<float>& values = population.numbers[number];
    if (values.of_species == nullptr)
      values.of_species = keep(std::vector(species.size(), values.largest));
    if (is_zoned) values.largest *= static_cast<float>(settings.highestSpeedFactor());
    values.slot = static_cast<int16_t>(own.size());
    own.push_back({number, is_zoned, keep(std::move(each))});
  }
  for (const uint32_t index : population.species) {
    for (const OwnKey& one : settings.species[index].own_keys) {
      population.numbers[PopulationParams::indexOf(one.key->member)].column =
          indexOfColumn(columns, one.key->name);
    }
  }
  population.own_numbers = {keep(own), own.size()};
}

const Relations* Populations::relationsOf(const PopulationParams& population,
                                          const Settings& settings) {
  std::vector<Relations> all;
  for (const PopulationParams& other : params) {
    const auto relation = [&](bool (*holds)(const Species&, const Species&)) {
      return perSpecies<uint32_t>(population.species, [&](uint32_t index) {
        uint32_t bits = 0;
        for (const uint32_t two : other.species)
          bits |= holds(settings.species[index], settings.species[two]) ? memberships[two].bit : 0;
        return bits;
      });
    };
    Relations& with = all.emplace_back(
        Relations{relation(flocksWith), relation(keepsClearOf),
                  relation([](const Species& a, const Species& b) { return lists(a.chases, b); }),
                  relation([](const Species& a, const Species& b) { return lists(a.flees, b); })});
    const auto holds_for_all = [&](const PerSpecies<uint32_t>& bits) {
      return bits.of_species == nullptr &&
             std::cmp_equal(std::popcount(bits.largest), other.species.size());
    };
    with.heeds_all = holds_for_all(with.flocks_with) && holds_for_all(with.keeps_clear_of);
  }
  return keep(std::move(all));
}

Columns reportColumnsFor(const Settings& settings) {
  return {.depth = settings.world.z > 0, .named = stateColumnsFor(settings)};
}

Columns columnsFor(const Settings& settings) {
  Columns columns{.depth = settings.world.z > 0, .named = namedColumnsFor(settings)};
  for (const Species& species : settings.species) {
    columns.energy |= species.energy_use > 0;
    columns.waypoint |= species.hasRoute() || species.formation;
    columns.party |= species.party_size > 1;
  }
  return columns;
}

}  // namespace flockd
