#pragma once

#include <functional>
#include <string>

#include "viewer/feed/channel.h"
#include "viewer/feed/watched_run.h"

namespace flockd::viewer {

// Turns the user's actions into the commands that a script would send.
class RemoteControl {
 public:
  RemoteControl(Channel& channel, const WatchedRun& watched);

  void togglePause();
  void step();
  void restart(bool new_seed);
  void setRate(double hz);
  void set(const std::string& key, const Setting& value);
  void loadScenario(const std::string& name);

  void spawn(const std::string& species, Vec3 position, int count);
  void removeAgents(const std::vector<uint32_t>& ids);

  // Spawns a predator, first making a species of them that all others flee if there is none.
  void releasePredator(Vec3 position);

  // A kind is "obstacle", "goal" or "source".
  void addObstacle(Vec3 center, double radius);
  void moveThing(const std::string& kind, uint64_t id, Vec3 center);
  void removeThing(const std::string& kind, const SceneThing& thing);
  void dropFood(Vec3 position);

  // Sends a species to this place, in place of its goal and waypoints.
  void setGoal(const SceneSpecies& species, Vec3 center, double radius);

  // An attractor that expires unless it is renewed, so it disappears if the viewer crashes.
  void holdAttractor(Vec3 position, double strength, double radius);
  void releaseAttractor();

 private:
  Json point(Vec3 position) const;
  Json ball(Vec3 center, double radius) const;

  Channel& channel_;
  const WatchedRun& watched_;
  std::string attractor_name_;
  bool holds_attractor_ = false;
  Vec3 attractor_place_;
  double attractor_renewed_at_ = 0;
};

// The key that sets one of a species' parameters.
std::string speciesKey(const Scene& scene, const std::string& species,
                       const std::string& parameter);

}  // namespace flockd::viewer
