#include "protocol/missed_events.h"

#include <algorithm>
#include <utility>

#include "common/json.h"

namespace flockd {

std::optional<uint64_t> MissedEvents::note(std::string_view kind, std::string_view payload) {
  if (kind != kTallyKind) {
    if (accounted_for_) ++*accounted_for_;
    return std::nullopt;
  }
  const Json tally = parseJson(payload);
  uint64_t total = 0;
  for (const auto& [name, count] : tally.at("counts").items()) {
    if (name.starts_with(topic_)) total += count.get<uint64_t>();
  }
  return total - std::min(total, std::exchange(accounted_for_, total).value_or(total));
}

}  // namespace flockd
