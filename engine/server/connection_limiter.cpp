// ZeroMQ has no limit on connections and no hook before a handshake, and its ipc listener aborts
// when descriptors run out. So this file defines accept4(), and ZeroMQ calls it in place of the C
// library's.
#include "engine/server/connection_limiter.h"

#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <map>
#include <mutex>
#include <thread>

#include "common/log.h"
#include "engine/server/client_limits.h"
#include "engine/server/peer.h"

namespace flockd {
namespace {

using Clock = std::chrono::steady_clock;

// A new descriptor gets the lowest free number. Connections may not use this many of the highest
// numbers, so the daemon can always open files.
constexpr size_t kDescriptorsForFiles = 12;

// Refused clients try again ten times a second.
constexpr std::chrono::milliseconds kRecountAfter{10};
constexpr std::chrono::seconds kWarnAgainAfter{60};

class ConnectionLimiter {
 public:
  void reserveFor(const std::string& control_endpoint) {
    const std::lock_guard lock(mutex_);
    control_endpoint_ = control_endpoint;
  }

  bool admit(int descriptor) {
    const std::lock_guard lock(mutex_);
    const Peer peer(descriptor);
    const bool is_subscriber = !control_endpoint_.empty() && !peer.isConnectedTo(control_endpoint_);
    subscribers_.erase(descriptor);
    others_.erase(descriptor);
    if (isFull(is_subscriber)) forgetClosed();
    if (isFull(is_subscriber) || descriptor + kDescriptorsForFiles >= descriptorLimit()) {
      warn();
      return false;
    }
    (is_subscriber ? subscribers_ : others_).emplace(descriptor, peer);
    return true;
  }

 private:
  bool isFull(bool for_subscriber) const {
    return subscribers_.size() + others_.size() >= clientLimits().connections ||
           (for_subscriber && subscribers_.size() >= clientLimits().subscribers);
  }

  void forgetClosed() {
    if (Clock::now() < recount_at_) return;
    for (auto* connections : {&subscribers_, &others_}) {
      std::erase_if(*connections, [](const auto& entry) { return !entry.second.isOpen(); });
    }
    recount_at_ = Clock::now() + kRecountAfter;
  }

  void warn() {
    if (Clock::now() < warn_at_) return;
    warn_at_ = Clock::now() + kWarnAgainAfter;
    logWarning(fmt::format(
        "refusing clients: {} are connected, {} of them subscribers; the limits on open files and "
        "on memory leave room for no more",
        subscribers_.size() + others_.size(), subscribers_.size()));
  }

  std::mutex mutex_;
  std::string control_endpoint_;
  std::map<int, Peer> subscribers_, others_;  // by descriptor; some may have closed
  Clock::time_point recount_at_, warn_at_;
};

ConnectionLimiter& limiter() {
  static ConnectionLimiter only;
  return only;
}

bool isAdmitted(int descriptor) {
  try {
    return limiter().admit(descriptor);
  } catch (const std::bad_alloc&) {
    return false;
  }
}

}  // namespace

void reserveConnectionsFor(const std::string& control_endpoint) {
  limiter().reserveFor(control_endpoint);
}

}  // namespace flockd

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" [[gnu::visibility("default")]] int accept4(int listener, sockaddr* peer, socklen_t* size,
                                                      int flags) {
  const auto descriptor = static_cast<int>(syscall(SYS_accept4, listener, peer, size, flags));
  if (descriptor >= 0 && flockd::isAdmitted(descriptor)) return descriptor;
  if (descriptor >= 0) {
    close(descriptor);
  } else {
    // The client may still be waiting, and then ZeroMQ asks again at once.
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  errno = ECONNABORTED;  // ZeroMQ ignores this one
  return -1;
}
