#pragma once

#include <memory>
#include <vector>

#include "engine/sim/formations/loose_figure.h"
#include "engine/sim/settings.h"
#include "engine/sim/terrain/destination.h"

namespace flockd {

// The formations under the safety layer: which slots can be taken, and the ways to them.
//
// A path field for each slot would be too much. So a few slots are hubs, which have one, and each
// slot is in sight of a hub. An agent heads for that hub until it sees its own slot.
class Formations {
 public:
  // The model is made up to its fence. It takes from `before` whatever still holds.
  Formations(const Model& model, const Model* before);

  // Slots count from 1.
  bool isOpen(uint32_t species, uint32_t slot) const {
    return !of_species_[species]->unsafe.includes(slot - 1);
  }
  size_t openSlots(uint32_t species) const {
    return of_species_[species]->slots->size() - of_species_[species]->unsafe.count();
  }

  // Its direction is where to fly now, and its length is about that of the whole way.
  Vec3 wayToSlot(uint32_t species, const Place& place, uint32_t slot, bool is_loose) const;

  const LooseFigure& looseFigureOf(uint32_t species) const { return of_species_[species]->loose; }

 private:
  struct Formation {
    std::shared_ptr<const std::vector<Vec3>> slots;
    UnsafePoints unsafe;
    LooseFigure loose{};
    std::shared_ptr<const Lattice> lattice{};  // null if nothing is in the way
    std::vector<Destination> hubs{};
    std::vector<uint8_t> hub_of_slot{};
  };

  std::shared_ptr<const Formation> formationOf(const Model& model, const Species& species,
                                               const Model* before) const;
  void chooseHubs(Formation& formation, double clearance) const;

  Walls walls_;
  std::vector<std::shared_ptr<const Formation>> of_species_;  // null for one without
};

// Null unless the safety layer is on and some species has a formation.
std::shared_ptr<const Formations> formationsOf(const Model& model, const Model* before);

// The memory that making them takes.
uint64_t bytesOfFormations(const Settings& settings);

}  // namespace flockd
