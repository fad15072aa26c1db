#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/error.h"
#include "engine/sim/show/changes.h"
#include "engine/sim/show/stages.h"

namespace flockd {
namespace {

bool haveSamePlan(const Model& a, const Model& b) {
  const Settings &one = a.settings, &other = b.settings;
  const auto has_same_figure = [&](const Cue& cue) {
    return *one.figures.at(cue.figure) == *other.figures.at(cue.figure);
  };
  return one.show == other.show && one.safety == other.safety && a.space == b.space &&
         a.terrain == b.terrain && one.count() == other.count() &&
         one.sensing.max_acceleration == other.sensing.max_acceleration &&
         one.species[0].max_speed == other.species[0].max_speed &&
         std::ranges::all_of(one.show.sequence, has_same_figure);
}

class ShowPlanner {
 public:
  explicit ShowPlanner(const Model& model) : model_(model), stages_{gridStage(model, 0)} {}

  const Figure& last() const { return stages_.back(); }

  void changeTo(Figure stage, std::string name, const std::string& key, std::optional<double> time,
                double hold = 0) {
    const Ways ways{last().points, stage.points};
    Change change{.name = std::move(name), .start = clock_};
    shapeChange(model_, ways, change);
    timeChange(model_, ways, time, change);
    if (time && *time < change.shortest) {
      late_.push_back(
          fmt::format("{} needs {} s, and '{}' is {}", change.name, change.shortest, key, *time));
    }
    clock_ += change.duration + hold;
    changes_.push_back(std::move(change));
    stages_.push_back(std::move(stage));
  }

  std::shared_ptr<const Show> finish() {
    if (late_.empty() || model_.settings.show.stretch)
      return std::make_shared<Show>(std::move(stages_), std::move(changes_));
    throw InputError("unsafe",
                     fmt::format("the show cannot be flown in its times: {}. Give these more "
                                 "time, leave their times out, or set 'show.stretch' to true",
                                 fmt::join(late_, "; ")));
  }

 private:
  const Model& model_;
  std::vector<Figure> stages_;
  std::vector<Change> changes_;
  double clock_ = 0;
  Names late_;
};

}  // namespace

std::shared_ptr<const Show> planShow(const Model& model, const Model* before) {
  const ShowScript& script = model.settings.show;
  if (!script.isOn()) return nullptr;
  for (const Obstacle& obstacle : model.settings.scenery.obstacles) {
    if (obstacle.lifetime)
      throw InputError("bad_value", "a show is planned once, so no obstacle can have a 'lifetime'");
  }
  if (before != nullptr && before->show && haveSamePlan(model, *before)) return before->show;
  ShowPlanner planner(model);
  Figure over_pads = gridStage(model, *script.takeoff_height);
  planner.changeTo(over_pads, "the take-off", "show.takeoff_time", script.takeoff_time);
  for (size_t index = 0; index < script.sequence.size(); ++index) {
    const Cue& cue = script.sequence[index];
    Figure stage = figureStage(model, cue, planner.last().points);
    dealOut(stage, planner.last().points);
    planner.changeTo(std::move(stage), fmt::format("the change to '{}'", excerpt(cue.figure)),
                     fmt::format("show.sequence[{}].time", index), cue.time, cue.hold);
  }
  dealOut(over_pads, planner.last().points);
  planner.changeTo(over_pads, "the return", "show.return_time", script.return_time);
  Figure on_pads = std::move(over_pads);
  for (Vec3& point : on_pads.points) point.z = script.grid_center->z;
  planner.changeTo(std::move(on_pads), "the landing", "show.landing_time", script.landing_time);
  return planner.finish();
}

}  // namespace flockd
