#pragma once

#include <map>
#include <unordered_map>

#include "viewer/draw/canvas.h"
#include "viewer/draw/opaque_image.h"
#include "viewer/model/density.h"
#include "viewer/model/trails.h"
#include "viewer/session.h"

namespace flockd::viewer {

// Draws the agents: as shapes while they are few, and as a density image when they are many.
class FlockPainter {
 public:
  // Brings the session's marks up to date. Returns false if the picture would be the same.
  bool update(Session& session);

  // The density image goes below the scenery, and the rest above.
  void drawDensity(const Canvas& canvas);
  void draw(const Session& session, const Canvas& canvas) const;

 private:
  // All that the marks depend on.
  struct Pose {
    uint64_t frames_taken = 0, scene_version = 0, scenario_number = 0;
    double glide_steps = 0;
    Camera camera;
    DisplayOptions look;
    std::optional<Vec3> inspected;

    bool operator==(const Pose&) const = default;
  };

  void measureSpecies(const WatchedRun& watched);
  double trailSpacing(const WatchedRun& watched) const;
  void drawShadows(const Session& session, const Canvas& canvas) const;
  void developDensity(const Session& session, bool same_view);
  void drawTrails(const Session& session, const Canvas& canvas) const;
  void drawShapes(const Session& session, const Canvas& canvas) const;
  void rememberHeadings(const Session& session);
  Pixel headingOf(const ViewGroup& group, uint32_t row, const Camera& camera) const;
  void drawArrows(const Session& session, const Canvas& canvas) const;

  DensityImage density_;
  OpaqueImage density_picture_;
  Trails trails_;
  std::vector<Mark> shapes_;                      // far ones first
  std::map<std::string, double> half_length_of_;  // by species, kept while its sliders move
  std::vector<float> half_lengths_;               // by group of the frame
  std::vector<AgentShape> looks_;                 // likewise
  std::unordered_map<uint32_t, Vec3f> headings_;  // by id, of those who face a way when they stand
  Pose pose_;
  bool draws_density_ = false;
};

}  // namespace flockd::viewer
