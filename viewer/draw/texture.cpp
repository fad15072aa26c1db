#include "viewer/draw/texture.h"

#include <SFML/OpenGL.hpp>

namespace flockd::viewer {

Texture::Texture(Filter filter, Storage storage) : storage_(storage) {
  glGenTextures(1, &name_);
  bind();
  for (const GLenum scaling : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER}) {
    glTexParameteri(GL_TEXTURE_2D, scaling, filter == Filter::kSmooth ? GL_LINEAR : GL_NEAREST);
  }
  for (const GLenum edge : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T}) {
    glTexParameteri(GL_TEXTURE_2D, edge, GL_CLAMP_TO_EDGE);
  }
}

Texture::~Texture() { glDeleteTextures(1, &name_); }

void Texture::bind() const { glBindTexture(GL_TEXTURE_2D, name_); }

void Texture::load(std::span<const Color> pixels, size_t width) {
  const auto columns = static_cast<int>(width), rows = static_cast<int>(pixels.size() / width);
  bind();
  if (columns != width_ || rows != height_) {
    const GLenum order = storage_ == Storage::kBgra ? GL_BGRA : GL_RGBA;
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, columns, rows, 0, order, GL_UNSIGNED_BYTE, nullptr);
    width_ = columns;
    height_ = rows;
  }
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, columns, rows, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
}

}  // namespace flockd::viewer
