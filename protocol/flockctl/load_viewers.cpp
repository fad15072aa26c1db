#include "protocol/flockctl/load_viewers.h"

#include <poll.h>

#include <deque>

#include "common/json.h"
#include "protocol/flockctl/web_socket.h"
#include "protocol/socket.h"
#include "protocol/subscriber.h"
#include "protocol/view/topic.h"
#include "protocol/web_link.h"

namespace flockd {
namespace {

class StreamViewers : public LoadViewers {
 public:
  StreamViewers(const Address& stream, const LoadOptions& options)
      : context_(1, static_cast<int>(options.subscribers) + 1), slow_(options.slow) {
    for (size_t i = 0; i < options.subscribers; ++i) {
      auto& socket = sockets_.emplace_back(clientSocket(context_, zmq::socket_type::sub, stream));
      socket.set(zmq::sockopt::rcvhwm, i < options.healthy() ? kQueuedMessages : 1);
      socket.set(zmq::sockopt::subscribe, kWholeViewTopic);
      connectTo(socket, stream);
      if (i < options.healthy()) healthy_.push_back({socket.handle(), 0, ZMQ_POLLIN, 0});
    }
  }

  void readHealthy(std::chrono::milliseconds wait, const TakeFrame& take) override {
    waitForAny(healthy_, wait);
    for (size_t i = 0; i < healthy_.size(); ++i) {
      if (healthy_[i].revents == 0) continue;
      const Parts parts = receiveParts(sockets_[i]);
      if (parts.size() == 2) take(i, {parts[1].data<uint8_t>(), parts[1].size()});
    }
  }

  void readSlow() override {
    for (size_t i = 0; i < slow_; ++i) receiveParts(sockets_[healthy_.size() + i]);
  }

 private:
  zmq::context_t context_;
  std::vector<zmq::socket_t> sockets_;
  std::vector<zmq::pollitem_t> healthy_;
  size_t slow_;
};

class WebViewers : public LoadViewers {
 public:
  explicit WebViewers(const LoadOptions& options) : slow_(options.slow) {
    for (size_t i = 0; i < options.subscribers; ++i) {
      WebSocket& socket = sockets_.emplace_back(options.web_link, options.fingerprint);
      socket.send(kNextFrameRequest);
      if (i >= options.healthy()) continue;
      socket.send(kNextFrameRequest);  // as a page does, it asks one frame ahead
      healthy_.push_back({socket.descriptor(), POLLIN, 0});
    }
    settled_at_ = Clock::now() + std::chrono::seconds(1);
  }

  void readHealthy(std::chrono::milliseconds wait, const TakeFrame& take) override {
    poll(healthy_.data(), healthy_.size(), static_cast<int>(wait.count()));
    for (size_t i = 0; i < healthy_.size(); ++i) {
      if (healthy_[i].revents != 0) read(i, take);
    }
  }

  // The frozen go on asking for frames, which is the worst that they can do to the gateway.
  void readSlow() override {
    const size_t first_frozen = healthy_.size() + slow_;
    for (size_t i = healthy_.size(); i < first_frozen; ++i) read(i, [](size_t, auto) {});
    for (size_t i = first_frozen; i < sockets_.size(); ++i) sockets_[i].send(kNextFrameRequest);
  }

  void addTo(Json& report) const override {
    report["gateway_memory_bytes_before"] = memory_before_;
    report["gateway_memory_bytes_after"] = memory_;
  }

 private:
  using Clock = std::chrono::steady_clock;

  void read(size_t i, const TakeFrame& take) {
    size_t frames = 0;
    sockets_[i].receive([&](std::span<const uint8_t> bytes, bool is_text) {
      if (is_text && i == 0)
        noteMemory({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
      if (is_text) return;
      take(i, bytes);
      ++frames;
    });
    while (frames-- > 0) sockets_[i].send(kNextFrameRequest);
  }

  void noteMemory(std::string_view news) {
    memory_ = parseJson(news, kMaxWrittenJsonDepth).value("gateway_memory_bytes", memory_);
    if (memory_before_ == 0 || Clock::now() < settled_at_) memory_before_ = memory_;
  }

  std::deque<WebSocket> sockets_;
  std::vector<pollfd> healthy_;
  size_t slow_;
  Clock::time_point settled_at_;  // by then, the gateway has counted what each viewer takes
  uint64_t memory_before_ = 0, memory_ = 0;
};

}  // namespace

std::unique_ptr<LoadViewers> streamViewers(const Address& stream, const LoadOptions& options) {
  return std::make_unique<StreamViewers>(stream, options);
}

std::unique_ptr<LoadViewers> webViewers(const LoadOptions& options) {
  return std::make_unique<WebViewers>(options);
}

}  // namespace flockd
