// How a PathField is found: cells are settled from the seeds outwards, the cheapest first.
#include <algorithm>

#include "engine/sim/execution/abandon.h"
#include "engine/sim/terrain/march_queue.h"
#include "engine/sim/terrain/path_field.h"

namespace flockd {
namespace {

// Cosines. A direction that is within these of the slope still leads downhill.
constexpr double kLookingAhead = 0.65, kSameWay = 0.99, kSameWayInQueue = 0.5;
constexpr double kSlownessOfQueue = 2.5;
constexpr float kEvenSlope = 0.03F;  // of the time that is lost to delays

constexpr double kToleranceInSides = 1.0 / 16;  // of the order of cells, where there are delays

// The cheapest settled neighbour along an axis.
struct Upwind {
  float cost = INFINITY, distance = 0;
  uint32_t cell = 0;
};
using Upwinds = std::array<Upwind, 3>;

// Solves sum(((cost - cost_axis) / distance_axis)^2) = slowness^2.
float costByNeighbours(const Upwinds& upwinds, double slowness) {
  double a = 0, b = 0, c = -slowness * slowness, along_one = INFINITY, highest = 0;
  for (const Upwind& known : upwinds) {
    if (known.cost == INFINITY) continue;
    const double cost = known.cost, distance = known.distance, weight = 1 / (distance * distance);
    a += weight;
    b += weight * cost;
    c += weight * cost * cost;
    along_one = std::min(along_one, cost + distance * slowness);
    highest = std::max(highest, cost);
  }
  const double across = (b + std::sqrt(std::max(b * b - a * c, 0.0))) / a;
  return static_cast<float>(std::min(std::max(across, highest), along_one));
}

Vec3 normalized(Vec3 vector) {
  const double size = length(vector);
  return vector * (size > 0 ? 1 / size : 0);
}

// Whether an agent with no body can go this way from any place in a cell. On a map, a third of the
// cells touch a wall, and yet most paths lead along it or away.
bool leadsPastWalls(const Lattice& lattice, uint32_t index, Vec3 direction) {
  const Terrain* terrain = lattice.walls().terrain();
  if (lattice.plan().sight > 0 || terrain == nullptr) return false;
  Vec3 half;
  for (int axis = 0; axis < lattice.space().dimensions(); ++axis)
    half[axis] = lattice.sidesOf(index)[axis] / 2 - 2 * terrain->coat();
  const Vec3 from = lattice.middleOf(index),
             to = from + direction * (lattice.diagonalOf(index) / 2);
  bool is_free = true;
  lattice.walls().forEachIn(unionOf({from - half, from + half}, {to - half, to + half}),
                            [&](const Wall& /*wall*/) { is_free = false; });
  return is_free;
}

}  // namespace

class PathField::March {
 public:
  March(PathField& field, std::span<const float> delays, const PathField* shortest)
      : lattice_(field.lattice_),
        cells_(field.cells_),
        delays_(delays),
        shortest_(shortest),
        queue_(delays.empty() ? 0 : kToleranceInSides * shortestSide(lattice_.sidesOf(0))),
        slots_(lattice_.size(), kUnseen) {}

  void run(std::span<const Seed> seeds) {
    for (const Seed& seed : seeds) {
      cells_[seed.cell].cost = seed.distance * (1 + delayOf(seed.cell));
      slots_[seed.cell] = kSettled;
    }
    for (const Seed& seed : seeds) spreadFrom(seed.cell);
    while (const std::optional<uint32_t> index = queue_.pop()) {
      const uint32_t slot = slots_[*index];
      if (slot == kSettled) continue;
      pointDownhill(*index, front_[slot]);
      free_slots_.push_back(slot);
      slots_[*index] = kSettled;
      spreadFrom(*index);
    }
  }

 private:
  static constexpr uint32_t kUnseen = UINT32_MAX, kSettled = UINT32_MAX - 1;

  float delayOf(uint32_t index) const { return delays_.empty() ? 0 : delays_[index]; }

  uint32_t newSlot() {
    if (free_slots_.empty()) {
      front_.emplace_back();
      return front_.size() - 1;
    }
    const uint32_t slot = free_slots_.back();
    free_slots_.pop_back();
    front_[slot] = {};
    return slot;
  }

  [[gnu::always_inline]] void spreadFrom(uint32_t index) {
    stopIfAbandoned(abandon_);
    const float own_cost = cells_[index].cost;
    for (const Lattice::Link link : lattice_.linksOf(index)) {
      uint32_t& slot = slots_[link.cell];
      if (slot == kSettled) continue;
      const auto distance = static_cast<float>(lattice_.lengthOf(index, link));
      const float slowness = lattice_[link.cell].slowness + delayOf(link.cell);
      const bool is_new = slot == kUnseen;
      if (is_new) slot = newSlot();
      Upwind& upwind = front_[slot][link.axis];
      if (own_cost >= upwind.cost) continue;
      upwind = {own_cost, distance, index};
      const float cost =
          is_new ? own_cost + distance * slowness : costByNeighbours(front_[slot], slowness);
      if (cost >= cells_[link.cell].cost) continue;
      cells_[link.cell].cost = cost;
      queue_.push(link.cell, cost, distance * slowness);
    }
  }

  // The slope alone turns by right angles beside a door, and would send people head on at each
  // other. So where there is room, a cell looks ahead to the way that its neighbours go on.
  void pointDownhill(uint32_t index, const Upwinds& upwinds) {
    if (shortest_ != nullptr && isDelayedEvenly(index, upwinds)) {
      cells_[index].downhill = shortest_->cells_[index].downhill;
      return;
    }
    Vec3 slope, onward;
    double steepest = 0;
    for (const Upwind& known : upwinds) {
      if (known.cost == INFINITY) continue;
      const double closeness = 1 / double{known.distance};
      const double fall = std::max((cells_[index].cost - known.cost) * closeness, 1e-3);
      slope += lattice_.space().offset(lattice_[index].middle, lattice_[known.cell].middle) *
               (fall * closeness);
      onward += cells_[known.cell].downhill.as<double>() * (fall * fall);
      steepest = std::max(steepest, fall);
    }
    if (shortest_ != nullptr && isSameWay(slope, shortest_->cells_[index], steepest)) {
      cells_[index].downhill = shortest_->cells_[index].downhill;
      return;
    }
    slope = normalized(slope);
    const Vec3 smooth = normalized(slope + normalized(onward));
    const bool looks_ahead = dot(smooth, slope) > kLookingAhead &&
                             lattice_.hasRoomAt(index, smooth * (lattice_.diagonalOf(index) / 2));
    cells_[index].downhill = ((looks_ahead ? smooth : slope) * kUnit).as<int8_t>();
  }

  // Then the way is the shortest's, as it is in most cells, and needs no working out.
  bool isDelayedEvenly(uint32_t index, const Upwinds& upwinds) const {
    const float loss = cells_[index].cost - shortest_->cells_[index].cost;
    bool is_even = true;
    for (const Upwind& known : upwinds) {
      const float difference = known.cost - shortest_->cells_[known.cell].cost - loss;
      is_even &= (known.cost == INFINITY) | (std::abs(difference) < kEvenSlope * known.distance);
    }
    return is_even;
  }

  // In a queue the delays are large and noisy, and only a way out of it is worth a turn.
  static bool isSameWay(Vec3 slope, const Cell& other, double steepest) {
    const Vec3 way = other.downhill.as<double>();
    const double cosine = steepest > kSlownessOfQueue ? kSameWayInQueue : kSameWay;
    const double along = dot(slope, way);
    return along * std::abs(along) > cosine * cosine * dot(slope, slope) * dot(way, way);
  }

  const Lattice& lattice_;
  std::vector<Cell>& cells_;
  std::span<const float> delays_;
  const PathField* shortest_;
  const std::atomic<bool>* abandon_ = AbandonScope::current();
  MarchQueue queue_;
  std::vector<uint32_t> slots_;  // of each cell: its index in front_, while it is there
  std::vector<Upwinds> front_;
  std::vector<uint32_t> free_slots_;
};

PathField::PathField(const Lattice& lattice, std::span<const Seed> seeds)
    : lattice_(lattice), cells_(lattice.size()) {
  March(*this, {}, nullptr).run(seeds);
  for (uint32_t index = 0; index < lattice.plan().raster.size(); ++index)
    cells_[index].is_open =
        lattice.isFree(index) && (!isNearWalls(lattice.footingIn(index)) ||
                                  leadsPastWalls(lattice, index, downhillOf(index)));
}

PathField::PathField(const PathField& shortest, std::span<const Seed> seeds,
                     std::span<const float> delays)
    : lattice_(shortest.lattice_), cells_(lattice_.size()) {
  March(*this, delays, &shortest).run(seeds);
}

}  // namespace flockd
