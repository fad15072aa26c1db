#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/sim/safety/contacts.cpp"
#include "engine/sim/safety/contacts.h"

#include <hwy/foreach_target.h>

#include <bit>

#include "engine/sim/neighbours/neighbours-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flockd::HWY_NAMESPACE {

// Lists the meetings of a block.
class MeetingList {
 public:
  HWY_INLINE MeetingList(const Block& block, Contacts::Sweep& sweep)
      : sweep_(sweep),
        at_(static_cast<uint16_t>(block.at)),
        count_(sweep.count),
        suspect_(hn::FirstN(kFloats, 0)) {
    const size_t most = count_ + 1 + block.candidates;
    if (sweep.meetings.size() < most) sweep.meetings.resize(most + Batch::kCapacity);
    meetings_ = sweep.meetings.data();
  }

  HWY_INLINE void note(size_t other, Mask near, Mask is_suspect) {
    suspect_ = hn::Or(suspect_, hn::And(near, is_suspect));
    const uint16_t lanes = bitsOf(near);
    meetings_[count_] = {static_cast<uint32_t>(other), lanes, at_};
    count_ += lanes != 0 ? 1 : 0;
  }

  HWY_INLINE void finish() {
    sweep_.count = count_;
    const uint64_t lanes = bitsOf(suspect_);
    sweep_.suspects[at_ / 64] |= lanes << at_ % 64;
    sweep_.suspects[at_ / 64 + 1] |= lanes >> 1 >> (63 - at_ % 64);
  }

 private:
  Contacts::Sweep& sweep_;
  uint16_t at_;
  size_t count_;
  Contacts::Meeting* meetings_;
  Mask suspect_;
};

// For brakes with no limit. A move m leaves its cell if 2 dot(o, m) > d (d - D). That needs
// d^2 - 4 dot(o, m) < D^2, which takes no square root.
template <int D>
class Sweeper : public MeetingList {
 public:
  static constexpr bool kIsCostly = true;

  HWY_INLINE Sweeper(const Block& block, const Frame<D>& frame, Contacts::Sweep& sweep)
      : MeetingList(block, sweep) {
    const Real dt = all(block.batch.dt);
    const Vector<D> move = frame.read(block.batch.next, block.at) * dt;
    reach2_ = onlyIf(block.used(), frame.squared(all(sweep.distance) + length(move) * all(2.002F)));
    against_ = move * all(-4 * frame.per_length);
    // The second term covers the rounding of the test.
    distance2_ = frame.squared(all(sweep.distance)) + reach2_ * all(1e-5F);
  }

  HWY_INLINE void see(const Pair<D>& pair) {
    Real excess = pair.distance2;
    for (int axis = 0; axis < D; ++axis)
      excess = hn::MulAdd(pair.offset[axis], against_[axis], excess);
    note(pair.other, pair.distance2 < reach2_, excess < distance2_);
  }

 private:
  Real reach2_, distance2_;
  Vector<D> against_;
};

// For limited brakes. A stopping path lies in a ball round its middle, whose radius is at most
// v^2 dt / (4 kick). A change of velocity moves its end by at most dt (v / kick + 1) times as much.
template <int D>
class PathSweeper : public MeetingList {
 public:
  static constexpr bool kIsCostly = true;

  HWY_INLINE PathSweeper(const Block& block, const Frame<D>& frame, Contacts::Sweep& sweep)
      : MeetingList(block, sweep),
        frame_(frame),
        per_speed2_(all(block.batch.dt / (4 * sweep.kick) * frame.per_length)),
        radius2_(onlyIf(block.used(), frame.squared(all(sweep.radius)))) {
    const Vector<D> now = frame.read(block.batch.agents.velocity, block.index()),
                    next = frame.read(block.batch.next, block.at);
    const Real speed = length(now), kick = all(sweep.kick);
    const Real advance = (length(next - now) + minimum(speed, kick)) * all(block.batch.dt) *
                         (maximum(speed, length(next)) / kick + all(1));
    middle_ = now * (speed * per_speed2_);
    reach_ = (all(sweep.distance) + advance * all(2)) * all(frame.per_length) +
             speed * speed * per_speed2_;
  }

  HWY_INLINE void see(const Pair<D>& pair) {
    const Vector<D> velocity = frame_.velocityOf(pair);
    const Real speed = length(velocity), scale = speed * per_speed2_;
    const Vector<D> apart = pair.offset + velocity * scale - middle_;
    const Real reach = (reach_ + speed * scale) * all(1.001F);
    // So written that an overflow counts as near.
    const Mask near = pair.distance2 < radius2_ && !(reach * reach < dot(apart, apart));
    note(pair.other, near, near);
  }

 private:
  const Frame<D>& frame_;
  Real per_speed2_, radius2_, reach_;
  Vector<D> middle_;
};

template <int D>
void sweepInLanes(Batch& batch, const AgentGrid& observed, double radius, Contacts::Sweep& sweep) {
  if (sweep.kick < INFINITY) {
    visitNeighbours<D, PathSweeper<D>>(batch, observed, radius, sweep);
  } else {
    visitNeighbours<D, Sweeper<D>>(batch, observed, radius, sweep);
  }
}

}  // namespace flockd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flockd {

Contacts::Contacts(Batch& batch, const Brakes& brakes, double distance, double farthest)
    : batch_(batch) {
  if (distance == 0) return;
  double radius = distance + 2 * farthest;
  if (brakes.areLimited()) {
    // Two old paths, and twice the most that the end of one can move.
    const double speed = batch.state.top_speed, old = brakes.lengthOfPath(speed);
    const double advance =
        std::min(2 * batch.world.dt * (speed + 2 * brakes.kick()), farthest + old);
    radius = 1.001 * (distance + 2 * old + 2 * advance);
  }
  const std::vector<Population>& populations = batch.state.populations;
  std::vector<Column<Meeting>>& kept = batch.scratch.safety.meetings;
  // With room for any step of a small world.
  while (kept.size() < populations.size()) kept.emplace_back().reserve(8 * Batch::kCapacity);
  meetings_ = std::span(kept).first(populations.size());
  for (const Population& population : populations) {
    Sweep sweep{static_cast<float>(distance), static_cast<float>(radius),
                static_cast<float>(brakes.kick()), suspects_,
                meetings_[&population - populations.data()]};
    FLOCKD_KERNEL(batch.state, sweepInLanes)
    (batch, population.grid, radius, sweep);
    sweep.meetings.resize(sweep.count);
  }
}

void Contacts::forEachSuspect(
    const std::function<void(size_t, std::span<const Contact>)>& visit) const {
  std::vector<size_t>& firsts = batch_.scratch.safety.firsts;
  std::vector<Contact>& contacts = batch_.scratch.safety.contacts;
  firsts.assign(meetings_.size(), 0);
  for (size_t word = 0; word < suspects_.size(); ++word) {
    for (uint64_t bits = suspects_[word]; bits != 0; bits &= bits - 1) {
      const size_t i = 64 * word + std::countr_zero(bits);
      const Place place = batch_.placeOf(i);
      contacts.clear();
      for (size_t population = 0; population < meetings_.size(); ++population) {
        const Agents& others = batch_.state.populations[population].grid.agents();
        const Column<Meeting>& meetings = meetings_[population];
        size_t& first = firsts[population];
        while (first < meetings.size() && meetings[first].at + kMostLanes <= i) ++first;
        for (size_t k = first; k < meetings.size() && meetings[k].at <= i; ++k) {
          if ((meetings[k].lanes >> (i - meetings[k].at) & 1) == 0) continue;
          const uint32_t row = meetings[k].row;
          contacts.push_back({batch_.world.space.offset(place, others.placeOf(row)),
                              others.velocityOf(row).as<double>()});
        }
      }
      visit(i, contacts);
    }
  }
}

}  // namespace flockd
#endif
