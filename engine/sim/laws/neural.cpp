// A small network turns six numbers that an agent perceives into gains for six directions:
//   a = max_force * limit(sum(gain * direction), 1)
// Neither depends on the world's axes, so one network serves every heading, in 2-D and 3-D.
// The stranger is the nearest that the agent flees, or if it flees no species, that it chases.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/sim/laws/neural.cpp"
#include <hwy/foreach_target.h>

#include "engine/sim/lanes/lanes-inl.h"
#include "engine/sim/laws/law.h"
#include "engine/sim/neighbours/nearest.h"

HWY_BEFORE_NAMESPACE();
namespace flockd::HWY_NAMESPACE {

// All 0 for an agent that sees none.
struct Strangers {
  Batch::Values<float> closeness;
  Batch::Vectors offset, velocity;
};

HWY_INLINE void sightStrangers(Batch& batch, Strangers& strangers) {
  batch.clear(strangers.closeness);
  batch.clear(strangers.offset);
  batch.clear(strangers.velocity);
  const bool flees = !batch.speciesOf(0).flees.empty();
  const LaneParams& lanes = batch.params.lanes;
  const PerSpecies<float>& radius = flees ? lanes.flee_radius : lanes.perception_radius;
  const std::vector<Nearest> nearest = findNearestRelated(
      batch, flees ? &Relations::flees : &Relations::chases, radius, Sight::kPerceived);
  for (size_t i = 0; i < nearest.size(); ++i) {
    if (nearest[i].distance == INFINITY) continue;
    strangers.closeness[i] = static_cast<float>(1 - nearest[i].distance / radius.largest);
    Batch::put(strangers.offset, i, nearest[i].offset);
    Batch::put(strangers.velocity, i, nearest[i].velocity);
  }
}

using Signals = Vector<Network::kMostUnits>;

// Hidden units give x / (1 + |x|), which has the same bits on every processor.
HWY_INLINE void evaluate(const Network& network, Signals& values) {
  for (const Network::Layer& layer : network.layers) {
    const bool hidden = &layer != &network.layers.back();
    Signals results;
    int count = 0;
    for (const Network::Unit& weights : layer) {
      Floats sum = all(static_cast<float>(weights.back()));
      for (size_t k = 0; k + 1 < weights.size(); ++k)
        sum += values.along[k] * all(static_cast<float>(weights[k]));
      results[count++] = hidden ? sum / (all(1) + hn::Abs(sum)) : sum;
    }
    for (int k = 0; k < count; ++k) values[k] = results[k];
  }
}

template <int D>
void decideNeural(Batch& batch) {
  const std::optional<Network>& network = batch.speciesOf(0).network;  // one species a population
  Strangers strangers;
  if (network) sightStrangers(batch, strangers);
  for (size_t at = 0; at < batch.size; at += kLanes) {
    const Block block = blockAt(batch, at);
    const Vector<D> velocity = block.velocity<D>();
    store(velocity, batch.next, at);
    if (!network) continue;
    const Vector<D> forward = unit(velocity), approach = unit(load<D>(strangers.offset, at));
    const Vector<D> its_course = unit(load<D>(strangers.velocity, at));
    const Floats mates = load(&batch.centre_count[at]), aim = hn::Neg(dot(its_course, approach));
    const Floats top_speed = block.param(&LaneParams::max_speed);

    // In the order of Network::kInputs, and then of Network::kOutputs.
    Signals values;
    values[0] = hn::Min(length(velocity) / hn::Max(top_speed, all(1e-20F)), all(1));
    values[1] = mates / (mates + all(4));
    values[2] = load(&strangers.closeness[at]);
    values[3] = dot(forward, approach);
    values[4] = aim;
    values[5] = dot(forward, its_course);
    evaluate(*network, values);
    const Vector<D> pull =
        forward * values[0] + limit(load<D>(batch.away, at), all(1)) * values[1] +
        unit(load<D>(batch.heading, at)) * values[2] + unit(load<D>(batch.centre, at)) * values[3] +
        approach * values[4] - unit(approach + its_course * aim) * values[5];
    store(velocity + limit(pull, all(1)) * block.param(&LaneParams::max_force), batch.next, at);
  }
}

}  // namespace flockd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
// Its sums over neighbours are those of the linear law.
flockd::LawPasses flockd::neuralLaw(const WorldState& state) {
  return {linearLaw(state).perceive, FLOCKD_KERNEL(state, decideNeural)};
}
#endif
