#include "viewer/draw/opaque_image.h"

#include <SFML/OpenGL.hpp>

#include <stdexcept>

namespace flockd::viewer {

OpaqueImage::OpaqueImage() {
  const std::string source =
      "uniform sampler2D image; void main() { gl_FragColor = texture2D(image, gl_TexCoord[0].xy); "
      "}";
  if (!shader_.loadFromMemory(source, sf::Shader::Fragment)) {
    throw std::runtime_error("this display's OpenGL has no shaders");
  }
}

void OpaqueImage::load(std::span<const Color> pixels, size_t width, const Viewport& extent,
                       const Viewport& shown) {
  texture_.load(pixels, width);
  extent_ = extent;
  shown_ = shown;
}

void OpaqueImage::draw(ImDrawList& list) {
  const auto render = [](const ImDrawList* /*list*/, const ImDrawCmd* command) {
    static_cast<const OpaqueImage*>(command->UserCallbackData)->render();
  };
  list.AddCallback(render, this);
  list.AddCallback(ImDrawCallback_ResetRenderState, nullptr);
}

void OpaqueImage::render() const {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  glDisable(GL_BLEND);
  glDisable(GL_SCISSOR_TEST);
  sf::Shader::bind(&shader_);
  texture_.bind();
  glBegin(GL_QUADS);
  for (const Pixel corner :
       {shown_.min, {shown_.max.x, shown_.min.y}, shown_.max, {shown_.min.x, shown_.max.y}}) {
    const Pixel within = corner - extent_.min;
    glTexCoord2f(within.x / extent_.size().x, within.y / extent_.size().y);
    glVertex2f(2 * corner.x / window.x - 1, 1 - 2 * corner.y / window.y);
  }
  glEnd();
}

}  // namespace flockd::viewer
