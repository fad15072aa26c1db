// The device, as the simulation knows it.
#include "engine/sim/device/device.h"

#include "engine/gpu/kernels/hash.h"
#include "engine/gpu/kernels/measurer.h"
#include "engine/gpu/kernels/sampler.h"
#include "engine/gpu/kernels/step.h"
#include "engine/sim/execution/abandon.h"

namespace flockd::FLOCKD_SYSTEM {
namespace {

class ResidentAgents : public DeviceAgents {
 public:
  explicit ResidentAgents(size_t populations) { resident_.grids.resize(populations); }

  std::unique_ptr<DeviceAgents> clone() const override {
    auto other = std::make_unique<ResidentAgents>(0);
    for (const Grid& grid : resident_.grids) other->resident_.grids.push_back(grid.copy());
    return other;
  }

  size_t count() const override {
    size_t count = 0;
    for (const Grid& grid : resident_.grids) count += grid.size();
    return count;
  }

  void add(uint32_t population, const Agents& agents) override { edit(population).add(agents); }
  Agents copy(uint32_t population) const override { return resident_.grids[population].agents(); }
  void clear(uint32_t population) override { edit(population).clear(); }
  Agents take(uint32_t population, std::span<const uint32_t> rows) override {
    return edit(population).take(rows);
  }

  std::span<const Agents> copies() override {
    while (copies_.size() < resident_.grids.size()) copies_.push_back(copy(copies_.size()));
    return copies_;
  }

  uint64_t hash() override {
    uint64_t sum = 0;
    for (const Grid& grid : resident_.grids) sum += hashOf(grid, resident_.parts);
    return sum;
  }

  StepOutput step(const WorldState& state, const Actions* actions) override {
    StepOutput output = stepper_.step(state, prepared(state), actions);
    // Nothing may fail once the buffers are swapped. A claim names two agents at most.
    for (Grid& grid : resident_.grids) grid.reserveToTake(2 * output.claims.size());
    sampler_.reserve(count(), state.model->settings.species.size());
    return output;
  }
  void swapBuffers(const Model& model) override {
    for (uint32_t population = 0; population < resident_.grids.size(); ++population)
      edit(population).swapBuffers(model.populations.params[population].law_rule.states.size());
  }

  std::vector<uint64_t> countIn(const Model& model, const Region& region) override {
    return sampler_.countIn(resident_, model, region);
  }
  Agents sample(const Region& region, std::span<const uint64_t> limits) override {
    return sampler_.sample(resident_, region, limits);
  }

  std::vector<MeanSums> sumMeans(const Groups& groups) override {
    return measurer_.sumMeans(prepared(groups.state), groups);
  }
  std::vector<SpreadSums> sumSpreads(const Groups& groups, std::span<const Means> means) override {
    return measurer_.sumSpreads(prepared(groups.state), groups, means);
  }
  std::vector<SpeciesTotals> totalsBySpecies(const Groups& groups) override {
    return measurer_.totalsBySpecies(prepared(groups.state), groups);
  }
  void sampleAgents(std::span<const uint64_t> limits, bool is_after_step,
                    std::vector<SampledAgent>& sample) override {
    sampler_.sampleAgents(resident_, limits, is_after_step, sample);
  }

 private:
  Grid& edit(uint32_t population) {
    copies_.clear();
    return resident_.grids[population];
  }

  // A kernel cannot give way once it has started.
  Resident& prepared(const WorldState& state) {
    stopIfAbandoned();
    resident_.prepare(state);
    return resident_;
  }

  Resident resident_;
  Stepper stepper_;
  Sampler sampler_;
  Measurer measurer_;
  std::vector<Agents> copies_;
};

class System : public Device {
 public:
  std::string_view name() const override { return kSystemName; }

  uint64_t roomFor(const Columns& columns) const override {
    // Both buffers and a copy to go back to; the two sorts, the buckets and the metrics.
    constexpr uint64_t kTables = 3, kWorkingBytes = 16 + 24 + 12 + 8 + 16;
    // An array that has grown has an eighth to spare.
    return free_bytes_ / ((kTables * columns.bytesPerAgent() + kWorkingBytes) * 9 / 8);
  }

  std::string unsupported(const Model& model) const override {
    const Settings& settings = model.settings;
    for (const Species& species : settings.species) {
      if (!canCompute(species.law))
        return "the law '" + std::string(factsOf(species.law).name) + "'";
      if (species.hasRoute()) return species.goal ? "'goal'" : "'waypoints'";
      if (!species.own_keys.empty())
        return "a spread of '" + std::string(species.own_keys[0].key->name) + "'";
      if (species.start_delay > 0) return "'start_delay'";
      if (species.role.mass > 0) return "'mass'";
      if (species.body_radius > 0) return "'body_radius'";
      if (species.role.friction > 0) return "'friction'";
      if (species.role.catchers > 1) return "'catchers'";
      if (species.role.on_catch != OnCatch::kLeave) return "'on_catch'";
      if (species.role.own_goal) return "'own_goal'";
    }
    if (settings.field.cell_size) return "'field'";
    if (!settings.zones.empty()) return "'zones'";
    if (!settings.gauges.empty()) return "'gauges'";
    if (settings.safety.isOn()) return "'safety'";
    if (settings.sensing.position_error > 0) return "'sensing.position_error'";
    if (settings.sensing.loss > 0) return "'sensing.loss'";
    if (settings.sensing.delay_ticks > 0) return "'sensing.delay_ticks'";
    return {};
  }

  std::unique_ptr<DeviceAgents> makeAgents(size_t populations) const override {
    return std::make_unique<ResidentAgents>(populations);
  }

 private:
  uint64_t free_bytes_ = openSystem();
};

}  // namespace

const Device& openDevice() {
  static const System kSystem;
  return kSystem;
}

}  // namespace flockd::FLOCKD_SYSTEM
