#include "engine/server/subscriber_set.h"

#include <algorithm>
#include <thread>
#include <tuple>

#include "engine/server/commands.h"
#include "protocol/snapshot.h"
#include "protocol/view/topic.h"

namespace flockd {
namespace {

// A subscriber has stalled if its send buffer has been full for this long. The shorter time applies
// once other subscribers are missing messages.
constexpr std::chrono::milliseconds kStalledAfter{500}, kStalledAfterWhenFull{100};
constexpr std::chrono::milliseconds kCheckEvery{5};

// ZeroMQ needs a fraction of this to notice that a connection was shut down.
constexpr std::chrono::milliseconds kTimeToClose{2};

// The overhead of a queued message: the object that owns it, and two slots in each receiver's
// queue.
constexpr size_t kBytesPerMessage = 192, kBytesPerReceiver = 2 * sizeof(zmq_msg_t);

constexpr size_t kLargeCopyBytes = 64 << 10;

}  // namespace

SubscriberSet::SubscriberSet(zmq::socket_t& socket, size_t cap_bytes, Joined joined)
    : socket_(socket),
      endpoint_(socket.get(zmq::sockopt::last_endpoint)),
      is_encrypted_(socket.get(zmq::sockopt::curve_server) != 0),
      cap_bytes_(cap_bytes),
      joined_(std::move(joined)) {}

void SubscriberSet::update() {
  constexpr int kMostAtOnce = 1000;
  zmq::message_t part;
  for (int i = 0;
       i < kMostAtOnce && zmq_msg_recv(part.handle(), socket_.handle(), ZMQ_DONTWAIT) >= 0; ++i) {
    // A first byte of 1 reports a new subscription. 0 reports that a topic's last subscriber left.
    const std::string notice = part.to_string();
    if (notice.starts_with('\0')) topics_.erase(notice.substr(1));
    if (notice.starts_with('\1'))
      subscribe(notice.substr(1), zmq_msg_get(part.handle(), ZMQ_SRCFD));
  }
}

void SubscriberSet::subscribe(const std::string& topic, int descriptor) {
  const bool is_plain = topic == kWholeViewTopic || kStateTopic.starts_with(topic);
  if (topics_.size() >= kMaxTopics && !is_plain && !topics_.contains(topic)) return;
  std::set<int>& members = topics_[topic];
  joined_(topic);
  const Peer peer(descriptor);
  if (!peer.isConnectedTo(endpoint_)) return;  // it has left already
  const auto known = subscribers_.find(descriptor);
  if (known == subscribers_.end() || known->second.peer != peer) {
    for (auto& [other_topic, others] : topics_) others.erase(descriptor);
    subscribers_.insert_or_assign(descriptor, Subscriber{peer, Clock::now(), Clock::now()});
  }
  members.insert(descriptor);
}

bool SubscriberSet::wants(std::string_view topic) const {
  for (size_t length = 0; length <= topic.size(); ++length) {
    if (topics_.contains(topic.substr(0, length))) return true;
  }
  return false;
}

void SubscriberSet::findReceivers(std::string_view topic) {
  receivers_.clear();
  for (size_t length = 0; length <= topic.size(); ++length) {
    const auto found = topics_.find(topic.substr(0, length));
    if (found == topics_.end()) continue;
    receivers_.insert(receivers_.end(), found->second.begin(), found->second.end());
  }
}

bool SubscriberSet::makeRoom(std::string_view topic, size_t bytes) {
  // Every subscriber gets an encrypted copy, so new ones must be counted when copies are large.
  if (is_encrypted_ && bytes > kLargeCopyBytes) update();
  findReceivers(topic);
  if (is_encrypted_) expectCopies(bytes);
  largest_ = std::max(*queued_ > 0 ? largest_ : 0, bytes);
  if (bytesHeldWith(bytes) <= cap_bytes_ / 8) {
    had_room_at_ = Clock::now();
    return true;
  }

  if (Clock::now() - checked_at_ > kCheckEvery) checkSubscribers();
  if (is_encrypted_ && !limitCopies()) return false;
  const size_t held = bytesHeldWith(bytes);
  if (held <= cap_bytes_ / 2) return true;
  const auto is_waiting = [&](int descriptor) {
    const auto found = subscribers_.find(descriptor);
    return found != subscribers_.end() && found->second.keeps_up;
  };
  if (std::ranges::none_of(receivers_, is_waiting)) return false;
  if (held > cap_bytes_ / 4 * 3) {
    const auto timeout = held > cap_bytes_ ? kStalledAfterWhenFull : kStalledAfter;
    for (auto& [descriptor, subscriber] : subscribers_) {
      if (timeBehind(subscriber) > timeout) disconnect(subscriber);
    }
  }
  return held <= cap_bytes_;
}

size_t SubscriberSet::costOf(size_t bytes) const {
  return bytes + kBytesPerMessage + receivers_.size() * kBytesPerReceiver;
}

size_t SubscriberSet::bytesHeldWith(size_t bytes) const {
  const size_t queued = *queued_ + costOf(bytes);
  return queued - std::min(queued, largest_) + (is_encrypted_ ? copyBytes() : 0);
}

// The total size of the encrypted copies, except the largest.
size_t SubscriberSet::copyBytes() const {
  size_t sum = 0, largest = 0;
  for (const auto& [descriptor, subscriber] : subscribers_) {
    sum += subscriber.copy_bytes;
    largest = std::max(largest, subscriber.copy_bytes);
  }
  return sum - largest;
}

// ZeroMQ does not report when it frees a copy. So a copy is counted until its subscriber is seen to
// keep up some time later.
void SubscriberSet::expectCopies(size_t bytes) {
  const Clock::time_point now = Clock::now();
  for (const int descriptor : receivers_) {
    Subscriber& subscriber = subscribers_.at(descriptor);
    const bool was_freed = subscriber.kept_up_at - subscriber.copied_at > 2 * kStalledAfter;
    if (bytes < subscriber.copy_bytes && !was_freed) continue;
    subscriber.copy_bytes = bytes;
    subscriber.copied_at = now;
  }
}

void SubscriberSet::checkSubscribers() {
  checked_at_ = Clock::now();
  std::erase_if(subscribers_, [&](const auto& entry) {
    if (entry.second.peer.isOpen()) return false;
    for (auto& [topic, members] : topics_) members.erase(entry.first);
    return true;
  });
  for (auto& [descriptor, subscriber] : subscribers_) {
    subscriber.keeps_up = !subscriber.is_disconnected && !subscriber.peer.isBackedUp();
    if (subscriber.keeps_up) subscriber.kept_up_at = checked_at_;
  }
}

// Subscribers are not checked while there is plenty of room, so that time does not count.
SubscriberSet::Clock::duration SubscriberSet::timeBehind(const Subscriber& subscriber) const {
  return checked_at_ - std::max(subscriber.kept_up_at, had_room_at_);
}

void SubscriberSet::disconnect(Subscriber& subscriber) {
  if (!std::exchange(subscriber.is_disconnected, true)) subscriber.peer.disconnect();
}

// Encrypted copies may take half of the cap. Beyond that, subscribers are disconnected so that the
// rest can be served: first the stalled ones, then those with the largest copies, newest first.
bool SubscriberSet::limitCopies() {
  size_t bytes = copyBytes();
  if (bytes <= cap_bytes_ / 2) return true;
  std::vector<Subscriber*> order;
  for (auto& [descriptor, subscriber] : subscribers_) order.push_back(&subscriber);
  std::ranges::sort(order, std::greater(), [&](const Subscriber* one) {
    return std::tuple(one->is_disconnected, timeBehind(*one) > kStalledAfter, one->copy_bytes,
                      one->joined_at);
  });
  const Clock::time_point deadline = Clock::now() + kTimeToClose;
  for (Subscriber* subscriber : order) {
    if (bytes <= cap_bytes_ / 2) break;
    bytes -= std::min(bytes, subscriber->copy_bytes);
    disconnect(*subscriber);
  }
  // ZeroMQ goes on making copies for a connection until it has closed it.
  for (const Subscriber* subscriber : order) {
    while (subscriber->is_disconnected && subscriber->peer.isOpen() && Clock::now() < deadline) {
      std::this_thread::sleep_for(kTimeToClose / 40.0);
    }
  }
  checkSubscribers();
  return copyBytes() <= cap_bytes_ / 2;
}

void SubscriberSet::sendPart(std::string_view topic, zmq::message_t payload) {
  Parts parts;
  parts.emplace_back(topic);
  parts.push_back(std::move(payload));
  sendParts(socket_, parts);
}

}  // namespace flockd
