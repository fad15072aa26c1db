#include "viewer/model/palette.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>

namespace flockd::viewer {
namespace {

Color alongRamp(std::initializer_list<uint32_t> stops, float share) {
  const float place = std::clamp(share, 0.0F, 1.0F) * static_cast<float>(stops.size() - 1);
  const size_t stop = std::min(static_cast<size_t>(place), stops.size() - 2);
  return mix(Color::hex(stops.begin()[stop]), Color::hex(stops.begin()[stop + 1]),
             place - static_cast<float>(stop));
}

}  // namespace

Color mix(Color from, Color to, float share) {
  const auto blend = [part = static_cast<int>(share * 256)](int a, int b) {
    return static_cast<uint8_t>((a * (256 - part) + b * part + 128) >> 8);
  };
  return {blend(from.r, to.r), blend(from.g, to.g), blend(from.b, to.b), blend(from.a, to.a)};
}

Color headingColor(float turn) {
  return alongRamp(
      {0x45B0F5, 0x7FDDE6, 0xE4F3DC, 0xFBD36E, 0xF79A45, 0xE0677B, 0xA864C8, 0x647FF0, 0x45B0F5},
      turn - std::floor(turn));
}

Color speedColor(float share_of_top) {
  return alongRamp({0x6A4FC4, 0x3D86D0, 0x2FB9AE, 0x8FDB6E, 0xFBEC6A}, share_of_top);
}

Color densityColor(float share_of_top) {
  return alongRamp({0x1B3A6B, 0x24609C, 0xB89A3C, 0xE8672E, 0xE0284A}, share_of_top);
}

Color energyColor(float energy) {
  return alongRamp({0xD9532B, 0xF5B04C, 0xDDEBE6, 0x56B4E9}, energy);
}

}  // namespace flockd::viewer
