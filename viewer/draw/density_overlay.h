#pragma once

#include "viewer/draw/canvas.h"
#include "viewer/draw/texture.h"
#include "viewer/session.h"

namespace flockd::viewer {

// Tints the ground of a 2-D world by how densely the agents stand.
class DensityOverlay {
 public:
  static bool isShown(const Session& session) {
    return session.look.density && session.watched.isReady() && !session.camera.hasDepth();
  }

  void draw(const Session& session, const Canvas& canvas);

  // The density that has the last colour of densityColor().
  double top() const { return top_; }

 private:
  Texture texture_{Texture::Filter::kSmooth};
  double top_ = 0;
  uint64_t scenario_number_ = 0;
};

}  // namespace flockd::viewer
