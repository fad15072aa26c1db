#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/sim/agents.h"
#include "engine/sim/grid.h"

namespace flockd {

// A double-buffered table of agents that can be searched for neighbours.
//
// Sorted, it is in order of row, then position along the row, then id. That order depends on the
// present state alone, which is why every sum over neighbours has the same bits.
class Crowd {
 public:
  const Agents& agents() const { return front_; }
  size_t size() const { return front_.size(); }

  // Rows may be changed or appended, and the next sort() puts them in order.
  Agents& edit() {
    sorted_ = false;
    return front_;
  }
  void erase(std::span<const uint32_t> ascending_indices);

  // Quick when little has moved. With `one_species`, that column need not be copied.
  void sort(const RowLayout& layout, bool one_species = false);

  // These two are good from sort() until the next change.
  const Grid& grid() const { return grid_; }
  Agents& back() { return back_; }

  // Takes the positions, velocities and energies that a step wrote to back().
  void swapBuffers();

  // An agent that is no longer in the row that it was sorted into.
  struct Mover {
    uint32_t row, along, index;
  };

  // Neighbouring rows that one thread sorts.
  struct Band {
    size_t first_row = 0, end_row = 0;
    size_t output = 0, departures = 0;
    std::vector<Mover> arrivals, outbox;
    std::vector<uint32_t> keys, starts;
  };

 private:
  void cutIntoBands();
  void findMovers(Band& band) const;
  void deliverMovers();
  void sortBand(Band& band, bool one_species);

  Agents front_, back_;
  Grid grid_;
  bool sorted_ = true;
  std::vector<Band> bands_;
};

}  // namespace flockd
