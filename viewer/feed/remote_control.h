#pragma once

#include <filesystem>
#include <string>

#include "viewer/feed/channel.h"
#include "viewer/feed/watched_run.h"

namespace flockd::viewer {

// Turns the user's actions into the commands that a script would send.
class RemoteControl {
 public:
  RemoteControl(Channel& channel, WatchedRun& watched);

  // The edits from here to the next call are one step for undo().
  void beginGesture() { ++gestures_; }
  void undo();
  void redo();
  void rewind(uint64_t tick);  // and pauses

  void togglePause();
  void step();
  void restart(bool new_seed);
  void setRate(double hz);
  void set(const std::string& key, const Setting& value);
  void setAsOpened(const std::string& key);  // to what the scenario had for it

  // With more rows than that of the further force, they also become its law.
  void setFormulas(const std::string& species, std::span<const FormulaRow> rows,
                   Channel::Refusal refused);

  void loadScenario(const std::string& name);
  void loadBlank(const DaemonDescription::BlankWorld& blank);  // and pauses
  void loadFile(const std::filesystem::path& path);            // throws InputError

  void spawn(const std::string& species, Vec3 position, int count);
  void addGroup(const std::string& species, const Shape& region, uint64_t count);
  void removeAgents(const std::vector<uint32_t>& ids);
  void releasePredator(Vec3 position);

  void addObstacle(const Shape& shape);
  void addWall(std::span<const Vec3> along, double thickness);
  void cutWalls(const Box& gap, Channel::Refusal refused = {});
  void setGoal(const std::string& species, const Shape& region);
  void addExit(const std::string& species, const Shape& region);
  void addSource(const std::string& species, const Shape& region, double rate);
  void addZone(const Shape& region, double speed_factor);
  void addGauge(const Shape& shape);  // a polygon of two points is a line
  void dropFood(Vec3 position);

  // A kind is "obstacle", "goal" or "source". Only removeThing() also takes "zone" and "gauge".
  void moveThing(const std::string& kind, uint64_t id, Vec3 center);
  void removeThing(const std::string& kind, const SceneThing& thing);

  // An attractor that expires unless it is renewed, so it disappears if the viewer crashes.
  void holdAttractor(Vec3 position, double strength, double radius);
  void releaseAttractor();

 private:
  void edit(Json command, Channel::Handlers handlers = {});
  void load(const Json& command);
  Json point(Vec3 position) const;  // inside the world
  Json pointAnywhere(Vec3 position) const;
  Json points(std::span<const Vec3> positions) const;
  Json toJson(const Shape& shape) const;

  Channel& channel_;
  WatchedRun& watched_;
  std::string name_;  // tells this viewer's attractor and gestures from those of others
  uint64_t gestures_ = 0;
  bool holds_attractor_ = false;
  Vec3 attractor_place_;
  double attractor_renewed_at_ = 0;
};

// The key that sets one of a species' parameters.
std::string speciesKey(const Scene& scene, const std::string& species,
                       const std::string& parameter);

}  // namespace flockd::viewer
