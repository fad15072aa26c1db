#include "protocol/subscriber.h"

#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "protocol/socket.h"

namespace flockd {

struct Subscriber::State {
  zmq::context_t context;
  zmq::socket_t socket;
  std::string topic;
};

Subscriber::Subscriber(const Address& stream, const std::string& topic)
    : state_(std::make_unique<State>()) {
  state_->socket = clientSocket(state_->context, zmq::socket_type::sub, stream);
  state_->socket.set(zmq::sockopt::rcvhwm, kQueuedMessages);
  state_->socket.set(zmq::sockopt::subscribe, topic);
  state_->topic = topic;
  connectTo(state_->socket, stream);
}

Subscriber::~Subscriber() = default;

void Subscriber::setTopic(const std::string& topic) {
  if (topic == state_->topic) return;
  state_->socket.set(zmq::sockopt::subscribe, topic);
  state_->socket.set(zmq::sockopt::unsubscribe, std::exchange(state_->topic, topic));
}

void Subscriber::addTopic(const std::string& topic) {
  state_->socket.set(zmq::sockopt::subscribe, topic);
}

void Subscriber::setQueuedMessages(int count) { state_->socket.set(zmq::sockopt::rcvhwm, count); }

std::optional<StreamMessage> Subscriber::receive(std::chrono::milliseconds wait) {
  zmq::pollitem_t item{state_->socket.handle(), 0, ZMQ_POLLIN, 0};
  waitForAny({&item, 1}, wait);
  const Parts parts = receiveParts(state_->socket);
  if (parts.size() != 2) return std::nullopt;
  return StreamMessage{parts[0].to_string(), parts[1].to_string(),
                       std::chrono::steady_clock::now()};
}

struct NewestSubscriber::State {
  State(const Address& stream, const std::string& first_topic)
      : subscriber(stream, first_topic),
        topic(first_topic),
        thread([this](const std::stop_token& stop) { keepNewest(stop); }) {}

  void keepNewest(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      std::optional<StreamMessage> delivery = subscriber.receive(std::chrono::milliseconds(15));
      const std::lock_guard lock(mutex);
      subscriber.setTopic(topic);
      if (!delivery) continue;
      newest = std::move(delivery);
      arrival.notify_all();
    }
  }

  Subscriber subscriber;
  std::mutex mutex;
  std::condition_variable arrival;
  std::string topic;
  std::optional<StreamMessage> newest;
  std::jthread thread;
};

NewestSubscriber::NewestSubscriber(const Address& stream, const std::string& topic)
    : state_(std::make_unique<State>(stream, topic)) {}

NewestSubscriber::~NewestSubscriber() = default;

void NewestSubscriber::setTopic(const std::string& topic) {
  const std::lock_guard lock(state_->mutex);
  state_->topic = topic;
}

std::optional<StreamMessage> NewestSubscriber::take(std::chrono::milliseconds wait) {
  std::unique_lock lock(state_->mutex);
  state_->arrival.wait_for(lock, wait, [&] { return state_->newest.has_value(); });
  return std::exchange(state_->newest, std::nullopt);
}

}  // namespace flockd
