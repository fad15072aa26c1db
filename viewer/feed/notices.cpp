#include "viewer/feed/notices.h"

#include <fmt/core.h>

#include "viewer/clock.h"

namespace flockd::viewer {
namespace {

constexpr size_t kMostNotices = 4;
constexpr double kNoticeSeconds = 4, kErrorSeconds = 8;

}  // namespace

void Notices::add(const std::string& text, bool is_error) {
  const bool repeats = std::erase_if(notices_, [&](const Notice& old) { return old.text == text; });
  if (!repeats) fmt::print(stderr, "flockview: {}\n", text);
  notices_.push_back({text, is_error, secondsNow() + (is_error ? kErrorSeconds : kNoticeSeconds)});
  if (notices_.size() > kMostNotices) notices_.pop_front();
}

const std::deque<Notices::Notice>& Notices::current() {
  std::erase_if(notices_, [now = secondsNow()](const Notice& old) { return old.until < now; });
  return notices_;
}

}  // namespace flockd::viewer
