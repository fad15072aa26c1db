#include "engine/lab/export/skybrush.h"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <zip.h>

#include "common/files.h"
#include "engine/scenario/show_keys.h"
#include "engine/sim/execution/execution.h"
#include "engine/sim/state/model.h"

namespace flockd {
namespace {

constexpr int64_t kMicro = 1'000'000;

// Plain decimals, never an exponent.
void appendCoordinate(std::string& text, double value) {
  const int64_t micros = std::llabs(std::llround(value * kMicro));
  fmt::format_to(std::back_inserter(text), FMT_COMPILE(",{}{}.{:06}"), value < 0 ? "-" : "",
                 micros / kMicro, micros % kMicro);
  while (text.back() == '0' && text[text.size() - 2] != '.') text.pop_back();
}

std::string skybrushTableOf(const Flight& flight, size_t drone) {
  std::string text = "Time [msec],x [m],y [m],z [m],Red,Green,Blue\n";
  for (size_t frame = 0; frame < flight.points.size(); ++frame) {
    text += std::to_string(std::llround(1000 * flight.period) * frame);
    for (int axis = 0; axis < 3; ++axis) appendCoordinate(text, flight.points[frame][drone][axis]);
    const auto [red, green, blue] = flight.lights[frame][drone];
    fmt::format_to(std::back_inserter(text), FMT_COMPILE(",{},{},{}\n"), red, green, blue);
  }
  text.shrink_to_fit();
  return text;
}

void requireZipped(bool succeeded) {
  if (!succeeded) throw std::runtime_error("cannot make the zip archive");
}

// It is made in memory, so that it can go to any file or stream.
void writeZip(const Flight& flight, const std::vector<std::string>& tables, AtomicFile& file) {
  constexpr time_t kFixedDate = 946'728'000;  // so that equal flights give equal archives
  const std::unique_ptr<zip_source_t, decltype(&zip_source_free)> memory(
      zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
  std::unique_ptr<zip_t, decltype(&zip_discard)> zip(
      zip_open_from_source(memory.get(), ZIP_TRUNCATE, nullptr), zip_discard);
  requireZipped(zip != nullptr);
  zip_source_keep(memory.get());
  for (size_t drone = 0; drone < tables.size(); ++drone) {
    zip_source_t* table =
        zip_source_buffer(zip.get(), tables[drone].data(), tables[drone].size(), 0);
    requireZipped(zip_file_add(zip.get(), fileNameOf(flight, drone).c_str(), table, 0) >= 0 &&
                  zip_set_file_compression(zip.get(), drone, ZIP_CM_DEFLATE, 1) == 0 &&
                  zip_file_set_mtime(zip.get(), drone, kFixedDate, 0) == 0);
  }
  requireZipped(zip_close(zip.get()) == 0);
  std::ignore = zip.release();  // closing has freed it
  requireZipped(zip_source_open(memory.get()) == 0);
  std::string part(1 << 20, '\0');
  while (const int64_t size = zip_source_read(memory.get(), part.data(), part.size())) {
    requireZipped(size > 0);
    file.write({part.data(), static_cast<size_t>(size)});
  }
}

}  // namespace

FlightLimits skybrushLimits() {
  const Json& keys = showDefaults();
  return {.min_distance = keys.at("safety.min_distance"),
          .speed = keys.at("max_speed"),
          .climb_rate = keys.at("safety.max_climb_rate"),
          .acceleration = keys.at("sensing.max_acceleration")};
}

LimitCheck checkForSkybrush(Flight& flight) {
  for (std::vector<Vec3>& frame : flight.points) {
    for (Vec3& point : frame) {
      for (int axis = 0; axis < 3; ++axis) point[axis] = std::round(point[axis] * kMicro) / kMicro;
    }
  }
  LimitCheck check(flight, limitsOf(flight.model->settings, skybrushLimits()));
  const double rate = 1 / flight.period;
  for (size_t frame = 0; frame + 1 < flight.points.size(); ++frame) {
    const double time = static_cast<double>(frame) * flight.period;
    const std::vector<Vec3>&now = flight.points[frame], &next = flight.points[frame + 1];
    check.noteMoves(now, next, time);
    for (size_t drone = 0; drone < flight.drones(); ++drone) {
      const Vec3 move = next[drone] - now[drone];
      const Vec3 before = frame > 0 ? now[drone] - flight.points[frame - 1][drone] : move;
      check.noteMotion(drone, time, move * rate, (move - before) * (rate * rate));
    }
  }
  return check;
}

void writeSkybrush(const Flight& flight, const std::filesystem::path& path) {
  std::vector<std::string> tables(flight.drones());
  inParallel(tables.size(), 16, [&](size_t begin, size_t end) {
    for (size_t drone = begin; drone < end; ++drone) tables[drone] = skybrushTableOf(flight, drone);
  });
  AtomicFile file(path);
  writeZip(flight, tables, file);
  file.commit();
}

}  // namespace flockd
