#include "viewer/output/picture.h"

#include <SFML/Graphics/Image.hpp>
#include <SFML/OpenGL.hpp>

namespace flockd::viewer {

Picture readPicture(unsigned width, unsigned height) {
  Picture picture{width, height, std::vector<uint8_t>(size_t{4} * width * height)};
  glReadPixels(0, 0, static_cast<GLsizei>(width), static_cast<GLsizei>(height), GL_RGBA,
               GL_UNSIGNED_BYTE, picture.pixels.data());
  return picture;
}

void writePng(const Picture& picture, OutputFile& file) {
  std::vector<uint8_t> opaque = picture.pixels;
  for (size_t alpha = 3; alpha < opaque.size(); alpha += 4) opaque[alpha] = 255;
  sf::Image image;
  image.create(picture.width, picture.height, opaque.data());
  image.flipVertically();
  if (!image.saveToFile(file.tempPath())) {
    throw std::runtime_error("cannot write " + file.path().string());
  }
  file.commit();
}

}  // namespace flockd::viewer
