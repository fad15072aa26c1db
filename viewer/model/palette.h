#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace flockd::viewer {

struct Color {
  uint8_t r = 0, g = 0, b = 0, a = 255;

  static constexpr Color hex(uint32_t rgb) {
    return {static_cast<uint8_t>(rgb >> 16), static_cast<uint8_t>(rgb >> 8),
            static_cast<uint8_t>(rgb)};
  }
  constexpr Color faded(float opacity) const {
    return {r, g, b, static_cast<uint8_t>(static_cast<float>(a) * opacity)};
  }
  bool operator==(const Color&) const = default;
};

Color mix(Color from, Color to, float share);

// Hues lie on the blue-amber axis or differ in lightness, so they read with any colour vision.
namespace palette {
constexpr Color kBackdrop = Color::hex(0x070A12);
constexpr Color kGround = Color::hex(0x0D1322);
constexpr Color kPanel = Color::hex(0x131A2A);
constexpr Color kControl = Color::hex(0x1F2940);
constexpr Color kLine = Color::hex(0x2E3A57);
constexpr Color kSolid = Color::hex(0x2B3650);
constexpr Color kSolidEdge = Color::hex(0x66779E);
constexpr Color kText = Color::hex(0xE2E8F4);
constexpr Color kQuietText = Color::hex(0x8E9BB7);
constexpr Color kBlue = Color::hex(0x56B4E9);
constexpr Color kAmber = Color::hex(0xF5B04C);
constexpr Color kGreen = Color::hex(0x3FC9A2);
constexpr Color kYellow = Color::hex(0xF0E442);
constexpr Color kMauve = Color::hex(0xCC79A7);
constexpr Color kRed = Color::hex(0xF0703C);
}  // namespace palette

// The agents' first own number is kState, and the others follow it.
enum class Coloring { kAutomatic, kSpecies, kHeading, kSpeed, kEnergy, kLight, kState };
constexpr std::array<std::string_view, 7> kColoringNames{"auto",   "species", "heading", "speed",
                                                         "energy", "light",   "state"};

constexpr size_t indexOfState(Coloring coloring) {
  return static_cast<size_t>(coloring) - static_cast<size_t>(Coloring::kState);
}

// Each takes a number from 0 to 1. A heading is a share of a turn from the x axis towards y.
Color headingColor(float turn);
Color speedColor(float share_of_top);
Color energyColor(float energy);
Color densityColor(float share_of_top);

}  // namespace flockd::viewer
