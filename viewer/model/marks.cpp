#include "viewer/model/marks.h"

#include <algorithm>
#include <numbers>

namespace flockd::viewer {
namespace {

// An agent this far outside the viewport may still reach into it.
constexpr float kMarkMargin = 48;

// The colour of every velocity that a frame can hold, since an arc tangent for each agent is slow.
const Color* headingTable() {
  static const std::vector<Color> kTable = [] {
    std::vector<Color> table(size_t{256} * 256);
    for (size_t index = 0; index < table.size(); ++index) {
      const double angle = std::atan2(static_cast<int8_t>(index >> 8), static_cast<int8_t>(index));
      table[index] = headingColor(static_cast<float>(angle / (2 * std::numbers::pi)));
    }
    table[0] = palette::kQuietText;
    return table;
  }();
  return kTable.data();
}

std::array<Color, 256> tableOf(Color (*ramp)(float)) {
  std::array<Color, 256> table;
  for (size_t index = 0; index < table.size(); ++index) {
    table[index] = ramp(static_cast<float>(index) / 255);
  }
  return table;
}

void colorMarks(std::span<Mark> marks, const ViewGroup& group, const SceneSpecies& species,
                Coloring coloring, std::span<const ViewState> states) {
  static const auto kSpeeds = tableOf(speedColor), kEnergies = tableOf(energyColor);
  const auto paint = [&](auto color_of) {
    for (Mark& mark : marks) mark.color = color_of(mark.row);
  };
  if (coloring == Coloring::kHeading) {
    paint([&, table = headingTable()](uint32_t row) {
      return table[static_cast<uint8_t>(group.vy[row]) << 8 | static_cast<uint8_t>(group.vx[row])];
    });
  } else if (coloring == Coloring::kSpeed) {
    paint([&](uint32_t row) {
      const float share = length(group.velocity(row)) / group.top_speed;
      return kSpeeds[static_cast<size_t>(std::min(1.0F, share) * 255)];
    });
  } else if (coloring == Coloring::kEnergy) {
    paint([&](uint32_t row) { return kEnergies[group.energy.empty() ? 255 : group.energy[row]]; });
  } else if (const auto light = lightOf(states); light && coloring == Coloring::kLight) {
    const auto [red, green, blue] = *light;
    paint([&, r = group.stateColumn(red), g = group.stateColumn(green),
           b = group.stateColumn(blue)](uint32_t row) {
      return Color{r[row], g[row], b[row]};
    });
  } else if (coloring >= Coloring::kState &&
             indexOfState(coloring) * group.size() < group.state.size()) {
    paint([&, column = group.stateColumn(indexOfState(coloring))](uint32_t row) {
      return kSpeeds[column[row]];
    });
  } else {
    paint([&](uint32_t) { return species.color; });
  }
}

// The haze spans the depth of the flock, not that of the world, so a small cloud has a shape too.
void fadeWithDistance(std::span<Mark> marks) {
  double sum = 0, squares = 0;
  for (const Mark& mark : marks) {
    sum += 1.0 / mark.scale;
    squares += 1 / (double{mark.scale} * mark.scale);
  }
  const double count = std::max<double>(1, marks.size()), mean = sum / count;
  const double spread = std::sqrt(std::max(squares / count - mean * mean, 1e-4 * mean * mean));
  for (Mark& mark : marks) {
    const double haze = std::clamp(0.25 + 0.22 * (1.0 / mark.scale - mean) / spread, 0.0, 0.68);
    mark.color = mix(mark.color, palette::kGround, static_cast<float>(haze));
  }
}

// InterpolatedFrame::position, in single precision and measured from the camera's target.
void placeGroup(const InterpolatedFrame& moment, uint32_t index, const Camera& camera,
                std::vector<Mark>& marks) {
  const ViewFrame& frame = moment.frame;
  const ViewGroup group = frame.groups[index];
  const Vec3 step = (frame.region.max - frame.region.min) / kViewPositionSteps;
  const Vec3f stride = step.as<float>(), world = frame.world.as<float>();
  const Vec3f first = (frame.region.min + step / 2 - camera.target()).as<float>();
  const Vec3f low = (-camera.target()).as<float>(), high = low + world;
  const Vec3f period = frame.wraps ? world : Vec3f{};
  const auto glide =
      static_cast<float>(moment.ticks_ahead * frame.dt * group.top_speed / kViewVelocitySteps);
  const auto along = [&](int axis, float steps, float velocity) {
    const float at = first[axis] + steps * stride[axis] + velocity * glide;
    return at < low[axis] ? at + period[axis] : at > high[axis] ? at - period[axis] : at;
  };

  const Projector projector = camera.projector();
  const Viewport viewport = camera.viewport();
  const auto keep = [&](Projection seen, uint32_t row) {
    if (seen.scale == 0 || !viewport.contains(seen.at, kMarkMargin)) return;
    marks.push_back({seen.at, seen.scale, {}, index, row});
  };
  for (uint32_t row = 0; row < group.size(); ++row) {
    const Pixel flat{along(0, group.x[row], group.vx[row]), along(1, group.y[row], group.vy[row])};
    keep(group.z.empty()
             ? Projection{projector.center +
                              Pixel{flat.x, flat.y * projector.down.y} * projector.zoom,
                          projector.zoom}
             : projector.project({flat.x, flat.y, along(2, group.z[row], group.vz[row])}),
         row);
  }
}

}  // namespace

Vec3 InterpolatedFrame::position(const ViewGroup& group, size_t row) const {
  Vec3 at =
      frame.position(group, row) + group.velocity(row).as<double>() * (ticks_ahead * frame.dt);
  for (int axis = 0; axis < 3 && frame.wraps; ++axis) {
    const double side = frame.world[axis];
    if (side > 0) at[axis] -= side * std::floor(at[axis] / side);
  }
  return at;
}

std::optional<Vec3> InterpolatedFrame::positionOf(uint32_t id) const {
  for (const ViewGroup& group : frame.groups) {
    const auto found = std::ranges::find(group.id, id);
    if (found != group.id.end()) return position(group, found - group.id.begin());
  }
  return std::nullopt;
}

std::optional<uint32_t> InterpolatedFrame::idOf(const Mark& mark) const {
  const ViewGroup& group = frame.groups[mark.group];
  return group.id.empty() ? std::nullopt : std::optional(group.id[mark.row]);
}

Vec3 InterpolatedFrame::offset(Vec3 from, Vec3 to) const {
  Vec3 way = to - from;
  for (int axis = 0; axis < 3 && frame.wraps; ++axis) {
    if (frame.world[axis] > 0) way[axis] = std::remainder(way[axis], frame.world[axis]);
  }
  return way;
}

std::vector<std::string> coloringNames(const ViewFrame* frame) {
  std::vector<std::string> names(kColoringNames.begin(), kColoringNames.end() - 1);
  if (frame == nullptr) return names;
  for (const ViewState& state : frame->states) names.emplace_back(state.name);
  return names;
}

std::optional<std::array<size_t, 3>> lightOf(std::span<const ViewState> states) {
  const auto index = [&](std::string_view name) -> size_t {
    return std::ranges::find(states, name, &ViewState::name) - states.begin();
  };
  const std::array light{index("red"), index("green"), index("blue")};
  return std::ranges::max(light) < states.size() ? std::optional(light) : std::nullopt;
}

Coloring resolveColoring(Coloring coloring, const Scene& scene, std::span<const ViewState> states) {
  const auto of_state = [&](auto state) {
    return Coloring(static_cast<int>(Coloring::kState) + (state - states.begin()));
  };
  const auto is_present = [&](Coloring one) {
    if (one == Coloring::kLight) return lightOf(states).has_value();
    return one >= Coloring::kState ? indexOfState(one) < states.size()
                                   : one != Coloring::kAutomatic;
  };
  const auto* named =
      std::find(kColoringNames.begin(), kColoringNames.end() - 1, scene.view.color_by);
  const Coloring asked =
      named != kColoringNames.end() - 1
          ? Coloring(named - kColoringNames.begin())
          : of_state(std::ranges::find(states, scene.view.color_by, &ViewState::name));
  for (const Coloring one : {coloring, asked, Coloring::kLight,
                             of_state(std::ranges::find_if(states, &ViewState::has_own_range))}) {
    if (is_present(one)) return one;
  }
  // A drone that hovers in a formation has no heading to speak of.
  if (scene.species.size() > 1 || scene.settings.contains("formation")) return Coloring::kSpecies;
  return scene.speciesAt(0).law == "pedestrian" ? Coloring::kSpeed : Coloring::kHeading;
}

void markAgents(const InterpolatedFrame& moment, const Scene& scene, const Camera& camera,
                Coloring coloring, std::vector<Mark>& marks) {
  marks.clear();
  for (uint32_t index = 0; index < moment.frame.groups.size(); ++index) {
    const ViewGroup& group = moment.frame.groups[index];
    const size_t first = marks.size();
    placeGroup(moment, index, camera, marks);
    colorMarks(std::span(marks).subspan(first), group, scene.speciesAt(group.species), coloring,
               moment.frame.states);
  }
  if (camera.hasDepth() && coloring != Coloring::kLight) fadeWithDistance(marks);
}

std::optional<Box> boxAroundFlock(const ViewFrame& frame) {
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> places;
    for (const ViewGroup& group : frame.groups) {
      for (size_t row = 0; row < group.size(); ++row) {
        places.push_back(frame.position(group, row)[axis]);
      }
    }
    if (places.empty()) return std::nullopt;
    const auto ranked = [&](size_t rank) {
      std::ranges::nth_element(places, places.begin() + static_cast<ptrdiff_t>(rank));
      return places[rank];
    };
    const size_t stragglers = places.size() / 100;
    box.min[axis] = ranked(stragglers);
    box.max[axis] = ranked(places.size() - 1 - stragglers);
  }
  return box;
}

}  // namespace flockd::viewer
