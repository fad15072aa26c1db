#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <set>
#include <string>

#include "engine/server/peer.h"
#include "engine/server/unread_bytes.h"

namespace flockd {

// The subscribers of one XPUB socket, with a cap on the bytes that are queued for them.
//
// ZeroMQ bounds a queue only by count, and gives nothing back from it while the connection lives.
// So as the bytes grow:
// - past half of the cap, a message is sent only if one of its subscribers is keeping up;
// - past three quarters, such a message has the stalled subscribers disconnected;
// - past the cap, it is not sent.
// The largest message is not counted, so that one of any size gets through.
class SubscriberSet {
 public:
  using Clock = std::chrono::steady_clock;
  using Joined = std::function<void(const std::string& topic)>;

  // The subscribers of each topic, by file descriptor. Some may have disconnected.
  using Topics = std::map<std::string, std::set<int>, std::less<>>;

  // `joined` is called for each new subscription.
  SubscriberSet(zmq::socket_t& socket, size_t cap_bytes, Joined joined);

  // Reads new subscriptions and unsubscriptions from the socket.
  void update();

  const Topics& topics() const { return topics_; }
  bool wants(std::string_view topic) const;

  // Whether a message of this size may be sent now. It may change topics().
  bool makeRoom(std::string_view topic, size_t bytes);

  // Returns false if there is no room. It may change topics().
  template <class Bytes>
  bool send(std::string_view topic, Bytes payload) {
    if (!makeRoom(topic, payload.size())) return false;
    const size_t cost = costOf(payload.size());
    sendPart(topic, countedPart(std::move(payload), cost, queued_));
    return true;
  }

 private:
  struct Subscriber {
    Peer peer;
    Clock::time_point joined_at, kept_up_at;
    bool keeps_up = true, is_disconnected = false;

    // With encryption, ZeroMQ holds a copy of the message that it is writing to each subscriber.
    size_t copy_bytes = 0;
    Clock::time_point copied_at = {};
  };

  void subscribe(const std::string& topic, int descriptor);
  void findReceivers(std::string_view topic);
  size_t costOf(size_t bytes) const;
  size_t copyBytes() const;
  size_t bytesHeldWith(size_t bytes) const;
  void expectCopies(size_t bytes);
  void checkSubscribers();
  Clock::duration timeBehind(const Subscriber& subscriber) const;
  void disconnect(Subscriber& subscriber);
  bool limitCopies();
  void sendPart(std::string_view topic, zmq::message_t payload);

  zmq::socket_t& socket_;
  const std::string endpoint_;
  const bool is_encrypted_;
  const size_t cap_bytes_;
  const Joined joined_;

  Topics topics_;
  std::map<int, Subscriber> subscribers_;  // by descriptor
  std::vector<int> receivers_;             // of the current message

  const UnreadBytes queued_ = noUnreadBytes();
  size_t largest_ = 0;  // since the queues were last empty
  Clock::time_point checked_at_, had_room_at_;
};

}  // namespace flockd
