#include "protocol/view/frame.h"

#include <fmt/core.h>

#include "common/error.h"
#include "protocol/view/view_generated.h"

namespace flockd {
namespace {

// Small enough that whatever a viewer computes from such numbers stays finite.
constexpr double kLargestNumber = 1e30;
constexpr int64_t kLatestMicrosecond = 9'000'000'000'000'000;

void requireSound(bool sound) {
  if (!sound) throw InputError("bad_snapshot", "the snapshot is corrupt");
}

double soundNumber(double value) {
  requireSound(std::abs(value) <= kLargestNumber);
  return value;
}

Vec3 soundPoint(const view::Point& point) {
  return {soundNumber(point.x()), soundNumber(point.y()), soundNumber(point.z())};
}

template <class T>
std::span<const T> viewColumn(const flatbuffers::Vector<T>* column) {
  return column ? std::span(column->data(), column->size()) : std::span<const T>();
}

// The verifier checks the alignment of a vector's length, but not that of its elements.
template <class T>
const flatbuffers::Vector<const T*>& alignedStructs(const flatbuffers::Vector<const T*>* structs) {
  requireSound(structs->size() == 0 ||
               reinterpret_cast<uintptr_t>(structs->Data()) % alignof(T) == 0);
  return *structs;
}

ViewGroup readGroup(const view::Group& wire, bool has_depth, size_t states) {
  const ViewGroup group{.species = wire.species(),
                        .in_region = wire.in_region(),
                        .top_speed = static_cast<float>(soundNumber(wire.top_speed())),
                        .x = viewColumn(wire.x()),
                        .y = viewColumn(wire.y()),
                        .z = viewColumn(wire.z()),
                        .vx = viewColumn(wire.vx()),
                        .vy = viewColumn(wire.vy()),
                        .vz = viewColumn(wire.vz()),
                        .id = viewColumn(wire.id()),
                        .energy = viewColumn(wire.energy()),
                        .body_radius = viewColumn(wire.body_radius()),
                        .state = viewColumn(wire.state())};
  const size_t size = group.size(), depth_size = has_depth ? size : 0;
  requireSound(group.y.size() == size && group.vx.size() == size && group.vy.size() == size);
  requireSound(group.z.size() == depth_size && group.vz.size() == depth_size);
  requireSound(group.id.empty() || group.id.size() == size);
  requireSound(group.energy.empty() || group.energy.size() == size);
  requireSound(group.body_radius.empty() || group.body_radius.size() == size);
  requireSound(group.state.size() == states * size);
  requireSound(group.in_region >= size && group.top_speed > 0);
  return group;
}

std::vector<ViewOwnGoal> readOwnGoals(const view::Frame& wire) {
  std::vector<ViewOwnGoal> goals;
  if (wire.own_goals() == nullptr) return goals;
  for (const view::OwnGoal* one : alignedStructs(wire.own_goals())) {
    goals.push_back({soundPoint(one->agent()), soundPoint(one->goal()), soundNumber(one->radius()),
                     one->species()});
  }
  return goals;
}

ViewField readField(const view::Field* wire) {
  if (wire == nullptr) return {};
  requireSound(wire->columns() > 0 && wire->values()->size() <= kViewFieldSide * kViewFieldSide);
  return {soundNumber(wire->square_size()), wire->columns(), viewColumn(wire->values())};
}

// The format is read before the rest is verified, since a newer one may not pass.
const view::Frame& verifiedFrame(const std::vector<uint8_t>& bytes) {
  requireSound(bytes.size() >= 8 && bytes.size() < FLATBUFFERS_MAX_BUFFER_SIZE &&
               view::FrameBufferHasIdentifier(bytes.data()));
  flatbuffers::Verifier verifier(bytes.data(), bytes.size());
  requireSound(verifier.VerifyOffset(0) != 0);
  const auto* table = flatbuffers::GetRoot<flatbuffers::Table>(bytes.data());
  requireSound(table->VerifyTableStart(verifier) &&
               table->VerifyField<uint32_t>(verifier, view::Frame::VT_FORMAT, sizeof(uint32_t)));

  const view::Frame& frame = *view::GetFrame(bytes.data());
  if (frame.format() > kViewFormat) {
    throw InputError("newer_format",
                     fmt::format("the snapshot is of format {}, and this program reads up to {}; "
                                 "it needs a newer flockd release",
                                 frame.format(), kViewFormat));
  }
  requireSound(view::VerifyFrameBuffer(verifier));
  return frame;
}

}  // namespace

ViewFrame::ViewFrame(std::span<const uint8_t> bytes) : bytes_(bytes.begin(), bytes.end()) {
  const view::Frame& wire = verifiedFrame(bytes_);
  tick = wire.tick();
  count = wire.count();
  revision = wire.revision();
  requireSound(wire.made_at() >= 0 && wire.made_at() < kLatestMicrosecond);
  made_at += std::chrono::microseconds(wire.made_at());
  paused = wire.paused();
  wraps = wire.wraps();
  dt = soundNumber(wire.dt());
  time = wire.time() != 0 ? soundNumber(wire.time()) : static_cast<double>(tick) * dt;
  world = soundPoint(*wire.world());
  requireSound(world.x > 0 && world.y > 0 && world.z >= 0);
  region = {soundPoint(*wire.region_min()), soundPoint(*wire.region_max())};
  step_ = (region.max - region.min) / kViewPositionSteps;

  for (size_t index = 0; wire.states() != nullptr && index < wire.states()->size(); ++index) {
    const view::State& one = *wire.states()->Get(index);
    states.push_back({one.name()->string_view(), one.low(), one.high(), one.has_own_range()});
  }

  // Groups may share their columns, which would let a small frame stand for endless work.
  size_t agents = 0;
  for (const view::Group* group : *wire.groups()) {
    agents += groups.emplace_back(readGroup(*group, world.z > 0, states.size())).size();
  }
  requireSound(agents <= bytes_.size());

  for (const view::Attractor* one : alignedStructs(wire.attractors())) {
    attractors.push_back(
        {soundPoint(one->position()), soundNumber(one->strength()), soundNumber(one->radius())});
  }
  for (const view::Food* one : alignedStructs(wire.food())) {
    food.push_back({soundPoint(one->position()), soundNumber(one->amount())});
  }
  own_goals = readOwnGoals(wire);
  field = readField(wire.field());
}

}  // namespace flockd
