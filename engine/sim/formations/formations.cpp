#include "engine/sim/formations/formations.h"

#include "engine/sim/execution/abandon.h"
#include "engine/sim/state/model.h"
#include "engine/sim/terrain/routes.h"

namespace flockd {
namespace {

constexpr uint8_t kMostHubs = 16;

bool hasSafeFormation(const Settings& settings, const Species& species) {
  return settings.safety.isOn() && species.slots != nullptr;
}

}  // namespace

Formations::Formations(const Model& model, const Model* before)
    : walls_(model.space, model.terrainOfPaths()) {
  const bool has_same_walls = before != nullptr && before->formations &&
                              before->terrainOfPaths() == model.terrainOfPaths() &&
                              before->space == model.space &&
                              before->settings.safety == model.settings.safety;
  for (const Species& species : model.settings.species) {
    of_species_.push_back(
        species.slots ? formationOf(model, species, has_same_walls ? before : nullptr) : nullptr);
  }
}

std::shared_ptr<const Formations::Formation> Formations::formationOf(const Model& model,
                                                                     const Species& species,
                                                                     const Model* before) const {
  std::optional<LatticePlan> plan;
  if (walls_.terrain() != nullptr) plan = latticePlanFor(model.settings, species, kMostHubs);
  std::shared_ptr<const Lattice> lattice;
  for (const Formations* others : {this, before != nullptr ? before->formations.get() : this}) {
    for (const auto& other : others->of_species_) {
      if (!other || (plan && other->lattice->plan() != *plan)) continue;
      if (*other->slots == *species.slots) return other;
      lattice = other->lattice;
    }
  }
  const auto formation =
      std::make_shared<Formation>(Formation{species.slots, UnsafePoints(model, *species.slots)});
  formation->loose = loosen(model, *species.slots, formation->unsafe);
  if (!plan) return formation;
  formation->lattice = lattice ? lattice : std::make_shared<Lattice>(walls_, *plan, nullptr);
  chooseHubs(*formation, std::max(plan->radius, model.settings.safety.min_distance.value_or(0)));
  return formation;
}

// The first slot that no hub sees is the next hub. Another agent may hover on a hub, so the line of
// sight has some clearance while there are hubs to spare. The last hub takes all that are left.
void Formations::chooseHubs(Formation& formation, double clearance) const {
  const std::vector<Vec3>& slots = *formation.slots;
  formation.hub_of_slot.assign(slots.size(), 0);
  std::vector<size_t> left;
  for (size_t slot = 0; slot < slots.size(); ++slot) {
    if (!formation.unsafe.includes(slot)) left.push_back(slot);
  }
  formation.hubs.reserve(kMostHubs);
  for (uint8_t hub = 0; hub < kMostHubs && !left.empty(); ++hub) {
    const Vec3 at = slots[left.front()];
    formation.hubs.emplace_back(
        walls_, Leg{.shapes = {ballAt(at, 0)}, .lattice = formation.lattice->plan()},
        formation.lattice);
    std::erase_if(left, [&](size_t slot) {
      stopIfAbandoned();
      formation.hub_of_slot[slot] = hub;
      const Vec3 half = walls_.space().wayTo(at, slots[slot]) / 2;
      return walls_.leaveInSight(at, half * 2) &&
             (2 * hub >= kMostHubs || (walls_.letThrough(at, half, clearance) &&
                                       walls_.letThrough(slots[slot], -half, clearance)));
    });
  }
}

Vec3 Formations::wayToSlot(uint32_t species, const Place& place, uint32_t slot,
                           bool is_loose) const {
  const Formation& formation = *of_species_[species];
  const Space& space = walls_.space();
  const Vec3 point = space.point(place),
             target = (is_loose ? formation.loose.points : *formation.slots)[slot - 1];
  const Vec3 straight = space.wayTo(point, target);
  if (formation.hubs.empty() || walls_.leaveInSight(point, straight)) return straight;
  if (is_loose) return wayToSlot(species, place, slot, false);
  const Destination& hub = formation.hubs[formation.hub_of_slot[slot - 1]];
  const Vec3 direction = hub.adviseAt(place, nullptr, 0, nullptr).direction;
  const double beyond = length(space.wayTo(hub.leg().shapes[0].center, target));
  return direction == Vec3{} ? straight : unit(direction) * (hub.distanceFrom(place) + beyond);
}

std::shared_ptr<const Formations> formationsOf(const Model& model, const Model* before) {
  const auto has_one = [&](const Species& one) { return hasSafeFormation(model.settings, one); };
  if (std::ranges::none_of(model.settings.species, has_one)) return nullptr;
  return std::make_shared<Formations>(model, before);
}

uint64_t bytesOfFormations(const Settings& settings) {
  uint64_t bytes = 0;
  for (const Species& species : settings.species) {
    if (!hasSafeFormation(settings, species) || wallsIn(settings) == 0) continue;
    const LatticePlan plan = latticePlanFor(settings, species, kMostHubs);
    bytes += plan.bytes() +
             plan.mostCells() * (kMostHubs * PathField::kCellBytes + PathField::kMarchBytes);
  }
  return bytes;
}

}  // namespace flockd
