#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/beast/core/buffers_range.hpp>
#include <boost/beast/core/role.hpp>

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace flockd::web {

namespace asio = boost::asio;
using ErrorCode = boost::system::error_code;
using TcpSocket = asio::ip::tcp::socket;

// A TCP connection with or without TLS, as one type of stream for Beast. It hides the types of the
// buffers and handlers, so that Beast and TLS are each compiled once and not in every combination.
class Transport {
 public:
  using executor_type = TcpSocket::executor_type;

  // `tls` may be null.
  Transport(TcpSocket socket, asio::ssl::context* tls) : socket_(std::move(socket)) {
    if (tls != nullptr) tls_.emplace(socket_, *tls);
  }
  Transport(Transport&&) = delete;

  void shakeHands(const std::function<void(ErrorCode)>& done) {
    tls_ ? tls_->async_handshake(asio::ssl::stream_base::server, done) : done({});
  }

  executor_type get_executor() { return socket_.get_executor(); }
  TcpSocket& next_layer() { return socket_; }

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler handler) {
    const auto list = listOf<asio::mutable_buffer>(buffers);
    Done done = copyable(std::move(handler));
    tls_ ? tls_->async_read_some(list, std::move(done))
         : socket_.async_read_some(list, std::move(done));
  }

  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler handler) {
    const auto list = listOf<asio::const_buffer>(buffers);
    Done done = copyable(std::move(handler));
    tls_ ? tls_->async_write_some(list, std::move(done))
         : socket_.async_write_some(list, std::move(done));
  }

  // Reads on until the peer closes, or the caller's time is up. Closing with bytes unread could
  // destroy an answer that is on its way, and Beast's own teardown stops after one read.
  template <class Handler>
  friend void async_teardown(boost::beast::role_type, Transport& transport, Handler handler) {
    ErrorCode ignored;
    transport.socket_.shutdown(TcpSocket::shutdown_send, ignored);
    transport.discardRest(
        copyable([done = std::move(handler)](ErrorCode error, size_t) mutable { done(error); }));
  }

 private:
  using Done = std::function<void(ErrorCode, size_t)>;

  void discardRest(Done done) {
    static std::array<char, 16384> unread;
    socket_.async_read_some(asio::buffer(unread), [this, done](ErrorCode error, size_t) {
      error ? done(error == asio::error::eof ? ErrorCode() : error, 0) : discardRest(done);
    });
  }

  template <class Buffer, class Buffers>
  static std::vector<Buffer> listOf(const Buffers& buffers) {
    std::vector<Buffer> list;
    for (const Buffer buffer : boost::beast::buffers_range_ref(buffers)) list.push_back(buffer);
    return list;
  }

  template <class Handler>
  static Done copyable(Handler handler) {
    return [shared = std::make_shared<Handler>(std::move(handler))](ErrorCode error, size_t bytes) {
      (*shared)(error, bytes);
    };
  }

  TcpSocket socket_;
  std::optional<asio::ssl::stream<TcpSocket&>> tls_;
};

}  // namespace flockd::web
