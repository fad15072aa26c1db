// NumPy's .npy: a magic word, a version, a Python dict that describes the array, and its bytes.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "common/error.h"
#include "common/text.h"
#include "engine/io/tracks/formats.h"
#include "engine/io/tracks/word_reader.h"

namespace flockd {
namespace {

template <class Number>
double decode(const char* bytes, bool is_swapped) {
  std::array<char, sizeof(Number)> copy{};
  std::memcpy(copy.data(), bytes, copy.size());
  if (is_swapped) std::ranges::reverse(copy);
  return static_cast<double>(std::bit_cast<Number>(copy));
}

struct NpyType {
  std::string_view name;
  size_t size;
  double (*decode)(const char*, bool);
};

constexpr std::array<NpyType, 7> kNpyTypes{{{"f8", 8, decode<double>},
                                            {"f4", 4, decode<float>},
                                            {"i8", 8, decode<int64_t>},
                                            {"i4", 4, decode<int32_t>},
                                            {"i2", 2, decode<int16_t>},
                                            {"u4", 4, decode<uint32_t>},
                                            {"u2", 2, decode<uint16_t>}}};

class NpyArray {
 public:
  NpyArray(std::string name, std::string_view bytes) : name_(std::move(name)), data_(bytes) {
    const size_t length_bytes = take(kNpyMagic.size() + 2)[kNpyMagic.size()] == 1 ? 2 : 4;
    size_t length = 0, shift = 0;
    for (const unsigned char byte : take(length_bytes)) length |= size_t{byte} << 8 * shift++;
    splitWords(take(length), " {}'\":,()\n", words_);
    readType();
    readShape();
  }

  const std::vector<size_t>& shape() const { return shape_; }

  double at(size_t frame, size_t agent, size_t axis) const {
    const size_t index = is_fortran_ ? frame + shape_[0] * (agent + shape_[1] * axis)
                                     : axis + shape_[2] * (agent + shape_[1] * frame);
    return type_.decode(&data_[index * type_.size], is_swapped_);
  }

 private:
  InputError error(const std::string& message) const {
    return {"bad_file", name_ + ": " + message};
  }

  std::string_view take(size_t count) {
    if (count > data_.size()) throw error("the file is truncated");
    return std::exchange(data_, data_.substr(count)).substr(0, count);
  }

  void readType() {
    const std::string_view descr = wordAfter(words_, "descr");
    const auto* found =
        std::ranges::find(kNpyTypes, descr.substr(descr.empty() ? 0 : 1), &NpyType::name);
    if (found == kNpyTypes.end()) {
      throw error(
          fmt::format("it holds '{}', and not plain numbers; save the positions alone, "
                      "with numpy.save(path, positions.astype(float))",
                      excerpt(descr)));
    }
    type_ = *found;
    is_swapped_ = descr.starts_with(std::endian::native == std::endian::little ? '>' : '<');
    is_fortran_ = wordAfter(words_, "fortran_order") == "True";
  }

  void readShape() {
    auto bytes = static_cast<double>(type_.size);
    for (size_t axis = 0; axis < 8; ++axis) {
      const double size = parseNumber(wordAfter(words_, "shape", axis)).value_or(-1);
      if (size < 0 || size > 1e15) break;
      shape_.push_back(static_cast<size_t>(size));
      bytes *= static_cast<double>(shape_.back());
    }
    if (shape_.size() != 3 || shape_[2] < 2 || shape_[2] > 3 || bytes == 0) {
      throw error(fmt::format("its shape is ({}); it must be (frames, agents, 2), or 3 in 3-D",
                              fmt::join(shape_, ", ")));
    }
    if (bytes > static_cast<double>(data_.size())) throw error("the file is truncated");
  }

  std::string name_;
  std::string_view data_;
  std::vector<std::string_view> words_;  // of the dict
  NpyType type_{};
  bool is_swapped_ = false, is_fortran_ = false;
  std::vector<size_t> shape_;
};

}  // namespace

void readNpyTracks(std::string_view bytes, TrackCollector& collector) {
  const NpyArray array(collector.fileName(), bytes);
  const std::vector<size_t>& shape = array.shape();
  collector.reserve(shape[0] * shape[1]);
  for (size_t frame = 0; frame < shape[0]; ++frame) {
    for (size_t agent = 0; agent < shape[1]; ++agent) {
      Vec3 position;
      for (size_t axis = 0; axis < shape[2]; ++axis)
        position[static_cast<int>(axis)] = array.at(frame, agent, axis);
      if (!std::isfinite(position.x + position.y + position.z)) continue;
      collector.add(
          {static_cast<int64_t>(frame), collector.trackNamed(std::to_string(agent)), 0, position});
    }
  }
}

}  // namespace flockd
