#include "engine/lab/export/flight.h"

#include <fmt/core.h>

#include <cmath>
#include <deque>

#include "common/error.h"
#include "engine/lab/cli/progress.h"
#include "engine/lab/output/report.h"
#include "engine/scenario/drawings/drawing.h"
#include "engine/sim/state/footprint.h"
#include "engine/sim/state/model.h"

namespace flockd {
namespace {

struct FleetState {
  std::vector<Vec3> points;
  std::vector<Light> lights;
};

// From the states red, green and blue, or else the colour of its species.
std::vector<Light> lightsOf(const Agents& agents, const Settings& settings) {
  std::vector<Light> colors, lights;
  for (const Species& species : settings.species) colors.push_back(*parseLight(species.color));
  const std::array columns{agents.find("state.red"), agents.find("state.green"),
                           agents.find("state.blue")};
  const bool has_lamps = std::ranges::count(columns, nullptr) == 0;
  for (size_t row = 0; row < agents.size(); ++row) {
    Light& light = lights.emplace_back(colors[agents.species[row]]);
    for (size_t channel = 0; channel < 3 && has_lamps; ++channel)
      light[channel] = std::lround(std::clamp((*columns[channel])[row], 0.0F, 255.0F));
  }
  return lights;
}

class FlightRecorder {
 public:
  FlightRecorder(Run& run, const FlightRequest& request)
      : run_(run),
        request_(request),
        dt_(run.world().settings().dt),
        start_(run.world().model()),
        first_tick_(run.world().tick()) {
    const Agents agents = run.world().agents();
    ids_.assign(agents.id.begin(), agents.id.end());
  }

  const std::vector<uint32_t>& ids() const { return ids_; }

  // The ticks that are asked for never go down by more than two.
  const FleetState& at(uint64_t tick) {
    while (window_.empty() || done_ < tick) {
      if (!window_.empty()) step();
      window_.push_back(done_ + 2 >= tick ? presentState() : FleetState());
      if (window_.size() > 3) window_.pop_front();
    }
    return window_[window_.size() - 1 - (done_ - tick)];
  }

  // At a time in ticks. The ends of the spline are those of the flight.
  FleetState smoothAt(double time) {
    const auto tick = static_cast<uint64_t>(std::llround(time));
    const double off = time - static_cast<double>(tick);
    const bool is_first = tick == 0, is_last = tick == request_.steps;
    const FleetState &after = at(is_last ? tick : tick + 1), &before = at(is_first ? 0 : tick - 1);
    FleetState state = at(tick);
    for (size_t i = 0; i < ids_.size(); ++i) {
      const Vec3 in = state.points[i] - before.points[i], out = after.points[i] - state.points[i];
      state.points[i] += (is_last ? in : out) * ((0.5 + off) * (0.5 + off) / 2) -
                         (is_first ? out : in) * ((0.5 - off) * (0.5 - off) / 2);
    }
    return state;
  }

 private:
  void step() {
    warnings_.show(run_);
    run_.step();
    progress_.show(++done_);
    if (run_.world().tick() != first_tick_ + done_ || run_.world().settings().dt != dt_)
      refuse("the run starts again, or changes its 'dt'");
    if (run_.world().count() != ids_.size()) refuse("drones are added or removed");
    const Model& now = *run_.world().model();
    if (now.terrain != start_->terrain || now.settings.safety != start_->settings.safety)
      refuse("the obstacles or the 'safety' keys change");
  }

  FleetState presentState() const {
    const World& world = run_.world();
    const Agents agents = world.agents();
    if (!std::ranges::equal(agents.id, ids_)) refuse("drones are added or removed");
    const Space space = world.space();
    const Vec3 origin = space.origin() + Vec3{0, 0, request_.altitude.value_or(0)};
    FleetState state{.lights = lightsOf(agents, world.settings())};
    state.points.reserve(agents.size());
    for (size_t row = 0; row < agents.size(); ++row)
      state.points.push_back(origin + space.point(agents.placeOf(row)));
    return state;
  }

  [[noreturn]] void refuse(const char* what) const {
    throw InputError(
        "bad_value",
        fmt::format("by step {}, {}, which cannot be exported; export fewer --steps", done_, what));
  }

  Run& run_;
  FlightRequest request_;
  double dt_;
  std::shared_ptr<const Model> start_;  // the limits are checked against this one
  uint64_t first_tick_, done_ = 0;
  std::vector<uint32_t> ids_;
  std::deque<FleetState> window_;  // up to the tick `done_`
  ProgressLine progress_{"steps", request_.steps};
  Warnings warnings_;
};

}  // namespace

Vec3 Flight::pointAt(size_t drone, double time) const {
  const size_t frame = std::min(static_cast<size_t>(time / period), points.size() - 2);
  const Vec3 from = points[frame][drone], to = points[frame + 1][drone];
  return from + (to - from) * (time / period - static_cast<double>(frame));
}

Flight recordFlight(Run& run, const FlightRequest& request) {
  const double ticks_per_frame = request.period / run.world().settings().dt;
  const double frames = std::floor(static_cast<double>(request.steps) / ticks_per_frame + 1e-6) + 1;
  if (run.world().count() == 0) throw InputError("bad_value", "there are no drones to export");
  if (frames < 2) throw InputError("usage", "the flight is too short to export; give more --steps");
  const double bytes =
      frames *
      static_cast<double>(
          run.world().count() * (sizeof(Vec3) + sizeof(Light) + request.bytes_per_point) + 100);
  requireMemory(static_cast<uint64_t>(std::min(bytes, 0x1p62)), run.world().count());

  FlightRecorder recorder(run, request);
  Flight flight{run.world().model(), request.period, recorder.ids()};
  const bool falls_on_ticks = std::abs(ticks_per_frame / std::round(ticks_per_frame) - 1) < 1e-9;
  for (size_t frame = 0; frame < static_cast<size_t>(frames); ++frame) {
    const double time = static_cast<double>(frame) * ticks_per_frame;
    FleetState state = falls_on_ticks ? recorder.at(std::llround(time)) : recorder.smoothAt(time);
    flight.points.push_back(std::move(state.points));
    flight.lights.push_back(std::move(state.lights));
  }
  return flight;
}

std::string fileNameOf(const Flight& flight, size_t drone) {
  return fmt::format("drone-{:0{}}.csv", flight.ids[drone],
                     std::to_string(flight.ids.back()).size());
}

}  // namespace flockd
