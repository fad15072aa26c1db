#include "engine/sim/tasks/cover_field.h"

#include <algorithm>
#include <cmath>

#include "common/exact_math.h"
#include "engine/sim/state/world_state.h"

namespace flockd {
namespace {

constexpr double kUsualSpread = 0.15;  // of the world's shorter side

// Rounding must not add a sliver of a cell.
double cellsAlong(const Settings& settings, int axis) {
  return std::max(std::ceil(settings.world[axis] / *settings.field.cell_size - 1e-9), 1.0);
}

}  // namespace

double CoverField::cellsOf(const Settings& settings) {
  return settings.field.cell_size ? cellsAlong(settings, 0) * cellsAlong(settings, 1) : 0;
}

CoverField::CoverField(const Settings& settings, uint64_t seed) {
  if (!settings.field.cell_size) return;
  const Space space = settings.space();
  cell_size_ = *settings.field.cell_size;
  peaks_ = settings.field.peaks;
  wraps_ = space.wraps();
  const double spread =
      settings.field.spread.value_or(kUsualSpread * std::min(settings.world.x, settings.world.y));
  for (int axis = 0; axis < 2; ++axis) {
    sides_[axis] = static_cast<int>(cellsAlong(settings, axis));
    factors_[axis].resize(sides_[axis] * peaks_);
    Random random = randomFor(seed, Purpose::kField, 0, axis);
    for (size_t peak = 0; peak < peaks_; ++peak) {
      Vec3 top, middle;
      top[axis] = random.uniform(0, settings.world[axis]);
      for (int cell = 0; cell < sides_[axis]; ++cell) {
        middle[axis] = (cell + 0.5) * cell_size_;
        const double deviations = std::min(std::abs(space.wayTo(middle, top)[axis]) / spread, 9.0);
        factors_[axis][cell * peaks_ + peak] =
            static_cast<float>(exact::exp(-deviations * deviations / 2));
      }
    }
  }
}

CoverField::Cell CoverField::cellAt(Vec3 point) const {
  return {std::min(static_cast<int>(point.x / cell_size_), sides_[0] - 1),
          std::min(static_cast<int>(point.y / cell_size_), sides_[1] - 1)};
}

float CoverField::valueOf(Cell cell) const {
  float value = peaks_ == 0 ? 1 : 0;
  for (size_t peak = 0; peak < peaks_; ++peak)
    value += factors_[0][cell[0] * peaks_ + peak] * factors_[1][cell[1] * peaks_ + peak];
  return value;
}

float CoverField::valueLeftIn(Cell cell, const CoveredCells& covered) const {
  for (int axis = 0; axis < 2; ++axis) {
    if (cell[axis] >= 0 && cell[axis] < sides_[axis]) continue;
    if (!wraps_) return 0;
    cell[axis] = (cell[axis] % sides_[axis] + sides_[axis]) % sides_[axis];
  }
  return isCovered(covered, indexOf(cell)) ? 0 : valueOf(cell);
}

double CoverField::shareIn(const CoveredCells& covered) const {
  double collected = 0, total = 0;
  for (int y = 0; y < sides_[1]; ++y) {
    for (int x = 0; x < sides_[0]; ++x) {
      const double value = valueOf({x, y});
      total += value;
      collected += isCovered(covered, indexOf({x, y})) ? value : 0;
    }
  }
  return collected / total;
}

void coverCells(WorldState& state) {
  if (!state.field.exists()) return;
  CoveredCells& covered = state.progress.tallies.covered_cells;
  for (const Population& population : state.populations) {
    const Agents& agents = population.grid.agents();
    for (size_t row = 0; row < agents.size(); ++row) {
      if (!state.model->settings.species[agents.species[row]].role.covers_field) continue;
      const CoverField::Cell cell =
          state.field.cellAt(state.model->space.point(agents.placeOf(row)));
      const size_t index = state.field.indexOf(cell);
      if (isCovered(covered, index)) continue;
      covered.resize(std::max(covered.size(), index / 64 + 1));
      covered[index / 64] |= uint64_t{1} << index % 64;
      state.output.earnings.push_back(
          {Deed::kCover, agents.id[row], agents.species[row], state.field.valueOf(cell)});
    }
  }
}

}  // namespace flockd
