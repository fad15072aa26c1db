#include "engine/python/tick_recorder.h"

#include <utility>

#include "common/json.h"
#include "engine/control/run.h"
#include "engine/scenario/plan.h"
#include "protocol/view/topic.h"

namespace flockd {

TickRecorder::TickRecorder(const std::filesystem::path& path, const Run& run) : writer_(path) {
  add(run);
}

void TickRecorder::add(const Run& run) {
  constexpr std::chrono::microseconds kFrameTime(1'000'000 / 30);
  if (std::exchange(revision_, run.revision()) != run.revision())
    writer_.addScenario(toText(resolvedScenario(Plan::read(run.scenario()))));
  const std::span<const uint8_t> frame = encoder_.encode(run, kWholeViewTopic, /*paused=*/false);
  writer_.addFrame({reinterpret_cast<const char*>(frame.data()), frame.size()},
                   frames_++ * kFrameTime);
}

}  // namespace flockd
