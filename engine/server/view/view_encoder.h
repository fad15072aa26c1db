#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace flockd {

class Run;

// Makes the frames of the viewers' topics: see protocol/view/view.fbs.
class ViewEncoder {
 public:
  ViewEncoder();
  ~ViewEncoder();

  // The frame for one topic, good until the next call. Empty if the topic is not well formed.
  std::span<const uint8_t> encode(const Run& run, std::string_view topic, bool paused);

 private:
  struct Workspace;
  std::unique_ptr<Workspace> workspace_;
};

}  // namespace flockd
