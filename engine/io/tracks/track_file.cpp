#include "engine/io/tracks/track_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "common/error.h"
#include "common/limits.h"
#include "common/text.h"
#include "engine/io/tracks/formats.h"

namespace flockd {
namespace {

constexpr double kLargestInTracks = 1e8;  // of a coordinate or a component of a velocity

// A point, its text in the file, and its track's name or its part in the metrics.
constexpr uint64_t kBytesForAPoint = 4 * sizeof(TrackPoint);

bool changesDepth(const Tracks& tracks) {
  std::vector<double> depths(tracks.count, NAN);
  return std::ranges::any_of(tracks.points, [&](const TrackPoint& point) {
    const double before = std::exchange(depths[point.track], point.position.z);
    return point.velocity.z != 0 || (!std::isnan(before) && before != point.position.z);
  });
}

int64_t medianStride(const Tracks& tracks) {
  std::vector<int64_t> strides;
  for (size_t i = 1; i < tracks.points.size(); ++i) {
    const int64_t stride = tracks.points[i].frame - tracks.points[i - 1].frame;
    if (stride > 0) strides.push_back(stride);
  }
  if (strides.empty()) return 1;
  const auto middle = strides.begin() + static_cast<ptrdiff_t>((strides.size() - 1) / 2);
  std::ranges::nth_element(strides, middle);
  return *middle;
}

}  // namespace

uint32_t TrackCollector::trackNamed(std::string_view id) {
  const auto [entry, is_new] = track_numbers_.try_emplace(std::string(id), ids_.size());
  if (is_new) ids_.emplace_back(id);
  return entry->second;
}

uint32_t TrackCollector::speciesNamed(std::string_view name) {
  const auto found = species_numbers_.find(name);
  if (found != species_numbers_.end()) return found->second;
  tracks_.species.emplace_back(name);
  return species_numbers_.emplace(name, species_numbers_.size()).first->second;
}

void TrackCollector::reserve(size_t points) {
  if (points > memoryLimit() / kBytesForAPoint)
    throw InputError("limit", file_name_ + " has more points than fit in memory");
  tracks_.points.reserve(points);
}

void TrackCollector::add(const TrackPoint& point) {
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(point.position[axis]) <= kLargestInTracks &&
        !(std::abs(point.velocity[axis]) > kLargestInTracks))
      continue;
    throw InputError(
        "bad_value",
        fmt::format("{}: id {} has a position or a velocity beyond {:g} in frame {}", file_name_,
                    excerpt(ids_[point.track]), kLargestInTracks, point.frame));
  }
  std::vector<TrackPoint>& points = tracks_.points;
  if (points.size() == points.capacity()) reserve(2 * points.size());
  points.push_back(point);
}

// So that the order of the rows changes nothing. Whole numbers come in their order.
void TrackCollector::numberTracksByName() {
  std::vector<uint32_t> order(ids_.size()), numbers(ids_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](uint32_t track) {
    return std::pair(ids_[track].size(), std::string_view(ids_[track]));
  });
  std::vector<std::string> sorted;
  for (const uint32_t track : order) {
    if (ids_[track].empty()) continue;
    numbers[track] = sorted.size();
    sorted.push_back(std::move(ids_[track]));
  }
  ids_ = std::move(sorted);
  for (TrackPoint& point : tracks_.points) point.track = numbers[point.track];
}

// They tell nothing, and may lie anywhere: a tracker's false alarm, or a spreadsheet's total.
void TrackCollector::dropLonePoints() {
  std::vector<size_t> lengths(ids_.size());
  for (const TrackPoint& point : tracks_.points)
    lengths[point.track] += point.hasVelocity() ? 2 : 1;
  std::erase_if(tracks_.points, [&](const TrackPoint& point) { return lengths[point.track] < 2; });
  for (size_t track = 0; track < ids_.size(); ++track) {
    if (lengths[track] < 2) ids_[track].clear();
  }
}

Tracks TrackCollector::finish() {
  std::vector<TrackPoint>& points = tracks_.points;
  dropLonePoints();
  if (points.empty()) throw InputError("bad_file", file_name_ + " holds no id with two positions");
  numberTracksByName();
  const auto key = [](const TrackPoint& point) { return std::pair(point.frame, point.track); };
  if (!std::ranges::is_sorted(points, {}, key)) std::ranges::sort(points, {}, key);
  if (const auto twice = std::ranges::adjacent_find(points, {}, key); twice != points.end()) {
    throw InputError("bad_value", fmt::format("{}: id {} is in frame {} twice", file_name_,
                                              excerpt(ids_[twice->track]), twice->frame));
  }
  tracks_.count = ids_.size();
  tracks_.stride = medianStride(tracks_);
  tracks_.dimensions = changesDepth(tracks_) ? 3 : 2;
  for (TrackPoint& point : points) point.position.z *= tracks_.dimensions - 2;
  return std::move(tracks_);
}

TrackFile parseTracks(const std::string& name, std::string bytes) {
  constexpr size_t kXyzHeaderBytes = 1000;
  TrackCollector collector(name);
  TrackFile file;
  if (bytes.starts_with(kNpyMagic)) {
    readNpyTracks(bytes, collector);
  } else if (bytes.substr(0, kXyzHeaderBytes).find(" Properties=") != std::string::npos) {
    readXyzTracks(withoutByteOrderMark(bytes), collector, file);
  } else {
    readTrackTable(std::move(bytes), collector, file);
  }
  file.tracks = collector.finish();
  return file;
}

std::optional<double> metresIn(std::string_view unit) {
  for (const auto& [letter, word, metres] :
       {std::tuple{"", "", 1.0}, {"c", "centi", 0.01}, {"m", "milli", 0.001}}) {
    if (equalIgnoringCase(unit, std::string(letter) + "m")) return metres;
    for (const char* ending : {"metre", "metres", "meter", "meters"}) {
      if (equalIgnoringCase(unit, std::string(word) + ending)) return metres;
    }
  }
  return std::nullopt;
}

}  // namespace flockd
