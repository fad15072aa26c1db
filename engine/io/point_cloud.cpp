#include "engine/io/point_cloud.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace flockd {
namespace {

static_assert(std::endian::native == std::endian::little, "both headers say so");
static_assert(sizeof(Vec3) == 3 * sizeof(double) && sizeof(Vec3f) == 3 * sizeof(float));

// Collects values, since a call to the file for each would take most of the time.
class BinaryWriter {
 public:
  explicit BinaryWriter(const ByteSink& write) : write_(write) {}

  template <class Value>
  void put(const Value& value) {
    if (used_ + sizeof value > bytes_.size()) flush();
    std::copy_n(reinterpret_cast<const char*>(&value), sizeof value, &bytes_[used_]);
    used_ += sizeof value;
  }

  void flush() { write_({bytes_.data(), std::exchange(used_, 0)}); }

 private:
  const ByteSink& write_;
  std::vector<char> bytes_ = std::vector<char>(1 << 16);
  size_t used_ = 0;
};

// The arrays of a VTK file, whose values follow its XML.
class AppendedArrays {
 public:
  // Gives the array's XML element. `value` takes an index below `count`.
  std::string add(const char* name, const char* type, int components, size_t count, auto value) {
    const uint64_t bytes = count * sizeof value(0);
    writers_.emplace_back([=](BinaryWriter& out) {
      out.put(bytes);
      for (size_t i = 0; i < count; ++i) out.put(value(i));
    });
    return fmt::format(
        R"(<DataArray Name="{}" type="{}" NumberOfComponents="{}" format="appended" offset="{}"/>)"
        "\n",
        name, type, components, std::exchange(offset_, offset_ + sizeof bytes + bytes));
  }

  void writeTo(const ByteSink& write) const {
    BinaryWriter out(write);
    for (const auto& put_array : writers_) put_array(out);
    out.flush();
  }

 private:
  std::vector<std::function<void(BinaryWriter&)>> writers_;
  uint64_t offset_ = 0;
};

double timeOf(const World& world) {
  return world.progress().tallies.timeAt(world.tick(), world.settings().dt);
}

// ParaView takes a frame's time from the array named TimeValue.
std::string vtkFieldData(const World& world) {
  const auto array = [](const char* name, const char* type, size_t count, const auto& values) {
    return fmt::format(R"(<Array Name="{}" type="{}" NumberOfTuples="{}" format="ascii">{}</Array>)"
                       "\n",
                       name, type, count, values);
  };
  std::string names;  // VTK spells a string as the numbers of its bytes, and then 0
  for (const Species& species : world.settings().species) {
    for (const signed char byte : species.name) names += fmt::format("{:d} ", byte);
    names += "0 ";
  }
  return "<FieldData>\n" + array("TimeValue", "Float64", 1, timeOf(world)) +
         array("tick", "UInt64", 1, world.tick()) +
         array("species_names", "String", world.settings().species.size(), names) +
         "</FieldData>\n";
}

}  // namespace

void writeVtp(const ByteSink& write, const World& world) {
  const Agents agents = world.agents();
  const Space space = world.space();
  const size_t count = agents.size(), cells = count > 0 ? 1 : 0;
  AppendedArrays arrays;
  std::string xml =
      "<?xml version=\"1.0\"?>\n"
      R"(<VTKFile type="PolyData" version="1.0" byte_order="LittleEndian" header_type="UInt64">)"
      "\n<PolyData>\n";
  xml += vtkFieldData(world);
  xml += fmt::format("<Piece NumberOfPoints=\"{}\" NumberOfVerts=\"{}\">\n", count, cells);
  xml += "<PointData Vectors=\"velocity\">\n";
  xml +=
      arrays.add("velocity", "Float32", 3, count, [&](size_t i) { return agents.velocityOf(i); });
  xml += arrays.add("id", "UInt32", 1, count, [&](size_t i) { return agents.id[i]; });
  xml += arrays.add("species", "UInt32", 1, count, [&](size_t i) { return agents.species[i]; });
  xml += "</PointData>\n<Points>\n";
  xml += arrays.add("position", "Float64", 3, count,
                    [&](size_t i) { return space.origin() + space.point(agents.placeOf(i)); });
  // VTK draws only cells, so one cell holds all the points.
  xml += "</Points>\n<Verts>\n";
  xml += arrays.add("connectivity", "Int32", 1, count, [](size_t i) { return int32_t(i); });
  xml += arrays.add("offsets", "Int32", 1, cells, [&](size_t) { return int32_t(count); });
  write(xml + "</Verts>\n</Piece>\n</PolyData>\n<AppendedData encoding=\"raw\">\n_");
  arrays.writeTo(write);
  write("\n</AppendedData>\n</VTKFile>\n");
}

// VTK reads no property of a PLY vertex but its normal and colours, so the velocity is also given
// as the normal.
void writePly(const ByteSink& write, const World& world) {
  const Agents agents = world.agents();
  const Space space = world.space();
  write(
      fmt::format("ply\nformat binary_little_endian 1.0\ncomment tick {}\ncomment time {}\n"
                  "element vertex {}\n"
                  "property double x\nproperty double y\nproperty double z\n"
                  "property float nx\nproperty float ny\nproperty float nz\n"
                  "property float vx\nproperty float vy\nproperty float vz\n"
                  "property uint id\nproperty uint species\nend_header\n",
                  world.tick(), timeOf(world), agents.size()));
  BinaryWriter out(write);
  for (size_t i = 0; i < agents.size(); ++i) {
    out.put(space.origin() + space.point(agents.placeOf(i)));
    out.put(agents.velocityOf(i));
    out.put(agents.velocityOf(i));
    out.put(agents.id[i]);
    out.put(agents.species[i]);
  }
  out.flush();
}

}  // namespace flockd
