// Late acceptance (Burke and Bykov): a move is taken if its cost is no worse than the present one,
// or than that of a fixed number of moves ago. It only compares costs, so it needs no temperature.
// A longer memory finds a lower point and takes longer, so each walk has more than the one before.

#include "engine/optimize/methods.h"

namespace flockd::optimize {
namespace {

constexpr size_t kMovesInABatch = 8;

// Reversing a stretch or moving it suits routes, and swapping two items suits assignments.
void rearrange(std::span<double> items, Random& random) {
  const auto count = static_cast<uint32_t>(items.size());
  const uint32_t one = random.below(count), other = (one + 1 + random.below(count - 1)) % count;
  const auto part =
      items.subspan(std::min(one, other), std::max(one, other) - std::min(one, other) + 1);
  const uint32_t kind = random.below(10);
  if (kind < 4) {
    std::ranges::reverse(part);
  } else if (kind < 6) {
    std::swap(part.front(), part.back());
  } else {
    const size_t length = std::min<size_t>(kind < 8 ? 1 : 2 + random.below(3), part.size() - 1);
    const auto stretch = one < other ? part.first(length) : part.last(length);
    if (random.below(2) == 0) std::ranges::reverse(stretch);
    std::rotate(part.begin(), one < other ? stretch.end() : stretch.begin(), part.end());
  }
}

// An integer also trades with another, which keeps their sum, as a roster's constraints often ask.
void changeInteger(const Search& search, size_t d, std::span<double> point, Random& random) {
  const auto& ranges = search.variables();
  const auto held = [&](size_t at, double x) {
    return std::clamp(x, std::round(ranges[at].low), std::round(ranges[at].high)) + 0.0;
  };
  const double before = point[d], leap = 2 * mutationStep(random) * ranges[d].width();
  const double step = random.below(4) == 0 ? std::round(random.uniform(-1, 1) * ranges[d].width())
                                           : std::copysign(std::ceil(std::abs(leap)), leap);
  point[d] = held(d, before + (ranges[d].holds(before + step) ? step : -step));
  const size_t other = random.below(point.size());
  if (other == d || ranges[other].kind != Variable::Kind::kInteger) return;
  const uint32_t kind = random.below(4);
  if (kind == 0) point[other] = held(other, point[other] + before - point[d]);
  if (kind != 1) return;
  point[d] = held(d, point[other]);
  point[other] = held(other, before);
}

// Now and then several changes at once, which leads past points that break a constraint.
void change(const Search& search, std::span<double> point, Random& random) {
  const double more = search.options().constraints.empty() ? 0.1 : 0.4;
  do {
    const size_t d = random.below(point.size());
    const Variable& range = search.variables()[d];
    if (range.kind == Variable::Kind::kOrder) {
      rearrange(search.encoding().variableAt(d, point), random);
    } else if (range.kind == Variable::Kind::kInteger) {
      changeInteger(search, d, point, random);
    } else {
      point[d] = range.clamp(point[d] + mutationStep(random) * range.width());
    }
  } while (random.uniform() < more);
}

// Ends when it has found nothing lower for `patience` moves. Gives the number of moves until then.
uint64_t walkFrom(Search& search, Vector point, Cost cost, size_t memory, uint64_t patience,
                  double until) {
  std::vector<Cost> past(memory, cost);
  Population trials(kMovesInABatch, point.size());
  Cost lowest = cost;
  uint64_t moves = 0, last_gain = 0;
  while (search.before(until) && moves - last_gain < patience) {
    Random random = search.newRandom();
    for (size_t i = 0; i < trials.size(); ++i) {
      trials.points.set(i, point);
      change(search, trials.points[i], random);
    }
    search.evaluateDecoded(trials);
    for (size_t i = 0; i < trials.size(); ++i) {
      Cost& then = past[moves++ % memory];
      if (trials.costs[i] < then || !(cost < trials.costs[i])) {
        std::ranges::copy(trials.points[i], point.begin());
        cost = trials.costs[i];
      }
      then = std::min(then, cost);
      if (!(cost < lowest)) continue;
      lowest = cost;
      last_gain = moves;
    }
  }
  return last_gain;
}

}  // namespace

void walk(Search& search, double until) {
  const auto places = static_cast<double>(search.dimensions());
  double memory = 8;
  while (search.before(until)) {
    Population start(1, search.dimensions());
    Random random = search.newRandom();
    for (size_t d = 0; d < search.dimensions(); ++d)
      start.points[0][d] = random.uniform(search.variables()[d].low, search.variables()[d].high);
    search.decode(start.points[0]);
    search.evaluateDecoded(start);
    const double patience = 2 * places * places + 20 * memory + 100;
    const auto moves = static_cast<double>(
        walkFrom(search, {start.points[0].begin(), start.points[0].end()}, start.costs[0],
                 static_cast<size_t>(memory), static_cast<uint64_t>(patience), until));
    // As long a walk as the budget has room for, but a small problem gains more from many walks.
    const double left = (until - search.spent()) / search.shareOf(1);
    memory = std::clamp(0.9 * memory * left / (moves + patience), 1.0,
                        std::min(30 * memory, 10 * places));
  }
}

void stepRoundBest(Search& search, double until) {
  if (search.best().cost.finite())
    walkFrom(search, search.best().position, search.best().cost, 1, UINT64_MAX, until);
}

}  // namespace flockd::optimize
