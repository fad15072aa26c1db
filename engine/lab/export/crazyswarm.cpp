#include "engine/lab/export/crazyswarm.h"

#include <fmt/format.h>

#include "common/csv.h"
#include "common/error.h"
#include "common/files.h"
#include "engine/sim/show/show.h"
#include "engine/sim/state/model.h"

namespace flockd {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLargeFleet = 200;  // is sampled less often
constexpr double kFewestSamples = 32;
constexpr size_t kMostSamples = 1'000'000;

// A show's ways are polynomials between the ends of its changes and of their ramps.
std::vector<double> firstKnots(const Flight& flight, size_t most_pieces, double shortest) {
  std::vector<double> knots{0};
  for (const Change& change :
       flight.model->show ? flight.model->show->changes() : std::span<const Change>()) {
    for (const double since : {0.0, change.ramp, change.duration - change.ramp, change.duration}) {
      const double time = change.start + since;
      if (time >= knots.back() + shortest && time <= flight.duration() - shortest)
        knots.push_back(time);
    }
  }
  if (knots.size() > most_pieces) knots.resize(1);
  knots.push_back(flight.duration());
  return knots;
}

std::string crazyswarmTableOf(const Spline& spline) {
  std::string text = "duration";
  for (const char* name : {"x", "y", "z", "yaw"}) {
    for (size_t power = 0; power < Spline::kTerms; ++power)
      text += fmt::format(",{}^{}", name, power);
  }
  for (size_t piece = 0; piece < spline.pieces(); ++piece) {
    std::vector<double> cells{spline.knots()[piece + 1] - spline.knots()[piece]};
    for (int axis = 0; axis < 4; ++axis) {
      for (const Vec3& term : spline.polynomialOf(piece))
        cells.push_back(axis < 3 ? term[axis] : 0);
    }
    text += "\n" + csvNumbers(cells);
  }
  return text + "\n";
}

bool isDroneFile(const fs::path& path) {
  const std::string stem = path.stem().string(), prefix = "drone-";
  return path.extension() == ".csv" && stem.starts_with(prefix) &&
         stem.find_first_not_of("0123456789", prefix.size()) == std::string::npos;
}

}  // namespace

CrazyswarmCurves::CrazyswarmCurves(const Flight& flight, size_t most_pieces, double tolerance)
    : flight_(flight),
      limits_(limitsOf(flight.model->settings)),
      tolerance_(tolerance),
      samples_per_tick_(static_cast<size_t>(
          std::ceil(flight.period / std::min(flight.drones() > kLargeFleet ? 0.05 : 0.01,
                                             flight.duration() / kFewestSamples) -
                    1e-9))),
      samples_((flight.points.size() - 1) * samples_per_tick_ + 1),
      period_(flight.period / static_cast<double>(samples_per_tick_)),
      splines_(flight.drones(), Spline({0, 1})) {
  if (samples_ > kMostSamples)
    throw InputError("limit", "the flight is too long for Crazyswarm; export fewer --steps");
  const auto for_each_drone = [&](auto work) {
    inParallel(flight.drones(), 1, [&](size_t begin, size_t end) {
      for (size_t drone = begin; drone < end; ++drone) work(drone);
    });
  };
  const std::vector<double> knots = firstKnots(flight, most_pieces, Spline::kTerms * period_);
  for_each_drone(
      [&](size_t drone) { splines_[drone] = fitSpline(targetOf(drone), knots, most_pieces); });
  checkCurves();
  if (check_->holds()) return;
  const std::vector<std::vector<Leeway>> all = leeways();
  for_each_drone([&](size_t drone) {
    fitWithinLimits(targetOf(drone), limits_, all[drone], splines_[drone]);
  });
  checkCurves();
}

FitTarget CrazyswarmCurves::targetOf(size_t drone) const {
  const bool ticks_suffice = flight_.period <= 0.1 && flight_.points.size() > kFewestSamples;
  FitTarget target{period_, {}, ticks_suffice ? samples_per_tick_ : 1, tolerance_};
  for (size_t sample = 0; sample < samples_; ++sample)
    target.points.push_back(flight_.pointAt(drone, target.timeOf(sample)));
  return target;
}

std::vector<Vec3> CrazyswarmCurves::pointsAt(size_t sample) const {
  std::vector<Vec3> points;
  for (size_t drone = 0; drone < flight_.drones(); ++drone)
    points.push_back(flight_.pointAt(drone, period_ * static_cast<double>(sample)));
  return points;
}

// Two drones each get half of the room between them. Barriers are felt for along each axis.
std::vector<std::vector<Leeway>> CrazyswarmCurves::leeways() const {
  const Model& model = *flight_.model;
  std::vector<std::vector<Leeway>> all(flight_.drones());
  for (size_t sample = 0; sample < samples_; ++sample) {
    const std::vector<Vec3> points = pointsAt(sample);
    forEachPairWithin(flight_, points, limits_.min_distance + 2 * tolerance_,
                      [&](size_t first, size_t second, Vec3 offset) {
                        const double room = (length(offset) - limits_.min_distance) / 2;
                        all[first].push_back({sample, {unit(offset), room}});
                        all[second].push_back({sample, {-unit(offset), room}});
                      });
    for (size_t drone = 0; drone < points.size() && model.fence; ++drone) {
      for (int side = 0; side < 2 * model.space.dimensions(); ++side) {
        Vec3 probe;
        probe[side / 2] = (side % 2 == 0 ? 2 : -2) * tolerance_;
        if (const auto plane = barrierAcross(*model.fence, model.terrain.get(),
                                             enginePointOf(flight_, points[drone]), probe))
          all[drone].push_back({sample, *plane});
      }
    }
  }
  return all;
}

// Of the very coefficients that the files will have.
void CrazyswarmCurves::checkCurves() {
  check_.emplace(flight_, limits_);
  std::vector<std::pair<size_t, Spline::Polynomial>> pieces(splines_.size(), {SIZE_MAX, {}});
  std::vector<Vec3> before, now(splines_.size());
  for (size_t sample = 0; sample < samples_; ++sample) {
    const double time = period_ * static_cast<double>(sample);
    for (size_t drone = 0; drone < splines_.size(); ++drone) {
      const Spline& spline = splines_[drone];
      const size_t piece = spline.pieceAt(time);
      if (piece != pieces[drone].first) pieces[drone] = {piece, spline.polynomialOf(piece)};
      const auto [point, velocity, acceleration] =
          motionAt(pieces[drone].second, time - spline.knots()[piece]);
      now[drone] = point;
      check_->noteMotion(drone, time, velocity, acceleration);
      check_->noteFitError(drone, time, length(point - flight_.pointAt(drone, time)), tolerance_);
    }
    if (sample > 0) check_->noteMoves(before, now, time - period_);
    before = now;
  }
}

size_t CrazyswarmCurves::mostPieces() const {
  return std::ranges::max_element(splines_, {}, &Spline::pieces)->pieces();
}

void CrazyswarmCurves::write(const fs::path& folder) const {
  fs::create_directory(folder);
  // No file of an earlier export may stay, even if writing fails: its drone could hit the others.
  for (const fs::path& old : std::vector<fs::path>(fs::directory_iterator(folder), {})) {
    if (isDroneFile(old)) fs::remove(old);
  }
  for (size_t drone = 0; drone < splines_.size(); ++drone)
    writeFile(folder / fileNameOf(flight_, drone), crazyswarmTableOf(splines_[drone]));
}

void checkCrazyswarmFolder(const fs::path& folder) {
  if (!fs::exists(folder))
    return checkOutputs({{folder.has_filename() ? folder : folder.parent_path()}});
  const auto is_ours = [](const fs::directory_entry& entry) { return isDroneFile(entry.path()); };
  if (fs::is_directory(folder) && std::all_of(fs::directory_iterator(folder), {}, is_ours)) return;
  throw InputError(
      "bad_file",
      folder.string() + " must be a new folder, or one with nothing but an earlier export");
}

}  // namespace flockd
