#include "protocol/flockctl/recorder.h"

#include <utility>

#include "common/json.h"
#include "protocol/view/frame.h"

namespace flockd {

void Recorder::add(const StreamMessage& delivery) {
  const ViewFrame frame(delivery.bytes());
  if (frames_ == 0) first_made_ = frame.made_at;
  if (std::exchange(revision_, frame.revision) != frame.revision) {
    writer_.addScenario(toText(feed_.ask({{"cmd", "get"}}).at("scenario")));
  }
  length_ = std::chrono::duration_cast<std::chrono::microseconds>(frame.made_at - first_made_);
  writer_.addFrame(delivery.payload, length_);
  ++frames_;
  if (!limits_.seconds) return;
  std::chrono::duration<double> left(*limits_.seconds - seconds());
  if (left.count() > 0) left += Timeouts().silence;  // for frames that come late
  feed_.endAfter(left);
}

bool Recorder::isShortOfLimit() const {
  const bool has_all_seconds = limits_.seconds && seconds() >= *limits_.seconds;
  return (limits_.seconds || limits_.messages) && !has_all_seconds && frames_ != limits_.messages;
}

}  // namespace flockd
