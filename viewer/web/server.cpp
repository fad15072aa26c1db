#include "viewer/web/server.h"

#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>
#include <fmt/core.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include <csignal>
#include <deque>

#include "common/error.h"
#include "protocol/web_link.h"
#include "viewer/web/limits.h"
#include "viewer/web/page_files.h"
#include "viewer/web/transport.h"

namespace flockd::web {
namespace {

namespace http = boost::beast::http;
namespace websocket = boost::beast::websocket;

// The page may load only its own files, and write no markup. Its address holds the secret, so it
// is neither stored nor passed on.
constexpr std::string_view kCommonHeaders =
    "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'\r\n"
    "Cache-Control: no-store\r\n"
    "Connection: close\r\n"
    "Cross-Origin-Resource-Policy: same-origin\r\n"
    "Referrer-Policy: same-origin\r\n"
    "X-Content-Type-Options: nosniff\r\n";

std::string_view plain(boost::beast::string_view text) { return {text.data(), text.size()}; }

// One request. It is answered and closed, or else becomes the WebSocket of a page.
class BrowserConnection : public std::enable_shared_from_this<BrowserConnection> {
 public:
  BrowserConnection(TcpSocket socket, asio::ssl::context* tls, const Access& access,
                    Gateway& gateway)
      : access_(access),
        gateway_(gateway),
        socket_(std::move(socket), tls),
        deadline_(socket_.get_executor(), kTimeForRequest) {}

  void start() {
    deadline_.async_wait([weak = weak_from_this()](ErrorCode cancelled) {
      if (const auto self = weak.lock(); self && !cancelled) self->drop();
    });
    parser_.header_limit(kMostHeaderBytes);
    transport().shakeHands([this, self = shared_from_this()](ErrorCode failed) {
      if (failed) return;
      http::async_read(transport(), buffer_, parser_, then(&BrowserConnection::route));
    });
  }

  bool isPage() const { return visitor_ != nullptr; }

  void drop() {
    ErrorCode ignored;
    transport().next_layer().close(ignored);
  }

 private:
  Transport& transport() { return socket_.next_layer(); }

  // A handler that keeps the connection alive.
  struct Continuation {
    std::shared_ptr<BrowserConnection> self;
    void (BrowserConnection::*next)(ErrorCode error);

    void operator()(ErrorCode error, size_t /*bytes*/ = 0) const { ((*self).*next)(error); }
  };
  Continuation then(void (BrowserConnection::*next)(ErrorCode)) {
    return {shared_from_this(), next};
  }

  void route(ErrorCode error) {
    using enum http::status;
    if (error == http::error::header_limit)
      return respond(request_header_fields_too_large, "The request is too long.");
    const auto& request = parser_.get();
    if (error || request.count(http::field::host) != 1 || request.count(http::field::origin) > 1)
      return respond(bad_request, "The request is malformed.");
    RequestHead head{plain(request.target()), plain(request[http::field::host])};
    if (request.count(http::field::origin) == 1) head.origin = plain(request[http::field::origin]);
    try {
      serve(access_.admit(head));
    } catch (const InputError& refusal) {
      respond(forbidden, refusal.what());
    }
  }

  void serve(const Admission& admission) {
    using enum http::status;
    const auto& request = parser_.get();
    if (request.method() != http::verb::get)
      return respond(method_not_allowed, "Only GET is served.", "text/plain", "Allow: GET\r\n");
    if (admission.path.empty()) {
      return respond(temporary_redirect, "", "text/plain",
                     fmt::format("Location: {}\r\n", access_.pathFor(admission.role)));
    }
    if (admission.path == kSocketPath && websocket::is_upgrade(request))
      return becomePage(admission.role);
    const PageFile* file = findPageFile(admission.path);
    file != nullptr ? respond(ok, file->content, file->type)
                    : respond(not_found, "There is no such file.");
  }

  void respond(http::status status, std::string_view content, std::string_view type = "text/plain",
               std::string_view more_headers = "") {
    response_ = fmt::format(
        "HTTP/1.1 {} {}\r\n{}{}Content-Type: {}; charset=utf-8\r\nContent-Length: {}\r\n\r\n{}",
        static_cast<int>(status), plain(http::obsolete_reason(status)), kCommonHeaders,
        more_headers, type, content.size(), content);
    asio::async_write(transport(), asio::buffer(response_), then(&BrowserConnection::linger));
  }

  void linger(ErrorCode error) {
    if (error) return;
    async_teardown(boost::beast::role_type::server, transport(), then(&BrowserConnection::end));
  }

  void end(ErrorCode /*error*/) { drop(); }

  void becomePage(Role role) {
    visitor_ = gateway_.join(role, [weak = weak_from_this()] {
      if (const auto self = weak.lock()) self->writeNext();
    });
    if (!visitor_) return respond(http::status::service_unavailable, "Too many pages are open.");
    deadline_.cancel();
    buffer_.clear();
    socket_.set_option(websocket::stream_base::timeout{kTimeForRequest, kLongestSilence, true});
    socket_.read_message_max(kMostMessageBytes);
    socket_.auto_fragment(false);
    socket_.async_accept(parser_.get(), then(&BrowserConnection::open));
  }

  void open(ErrorCode error) {
    if (error) return;
    is_open_ = true;
    writeNext();
    socket_.async_read(buffer_, then(&BrowserConnection::takeMessage));
  }

  // Beast itself closes a connection that breaks the protocol or sends too long a message.
  void takeMessage(ErrorCode error) {
    if (error) return drop();
    if (!socket_.got_text()) return close({websocket::close_code::unknown_data, "send text"});
    if (!visitor_->receive({static_cast<const char*>(buffer_.data().data()), buffer_.size()}))
      return close({websocket::close_code::policy_error, "too many commands are unanswered"});
    buffer_.clear();
    socket_.async_read(buffer_, then(&BrowserConnection::takeMessage));
  }

  void close(const websocket::close_reason& reason) {
    is_open_ = false;
    socket_.async_close(reason, then(&BrowserConnection::end));
  }

  void writeNext() {
    if (!is_open_ || writing_ || !socket_.is_open()) return;
    writing_ = visitor_->nextMessage();
    if (!writing_) return;
    socket_.binary(writing_->frame_number != 0);
    socket_.async_write(asio::buffer(writing_->bytes), then(&BrowserConnection::afterWrite));
  }

  void afterWrite(ErrorCode error) {
    writing_.reset();
    if (error) is_open_ = false;
    writeNext();
  }

  const Access& access_;
  Gateway& gateway_;
  websocket::stream<Transport, /*deflateSupported=*/false> socket_;
  asio::steady_timer deadline_;
  boost::beast::flat_buffer buffer_;
  http::request_parser<http::empty_body> parser_;
  std::string response_;
  std::shared_ptr<Visitor> visitor_;
  Message writing_;
  bool is_open_ = false;
};

// Small messages leave at once, and the kernel holds little for a page that does not read.
void tuneSocket(TcpSocket& socket) {
  constexpr int kOn = 1, kMostUnsentBytes = 128 << 10;
  setsockopt(socket.native_handle(), IPPROTO_TCP, TCP_NODELAY, &kOn, sizeof kOn);
  setsockopt(socket.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &kMostUnsentBytes,
             sizeof kMostUnsentBytes);
}

}  // namespace

struct Server::State {
  void listen(const std::string& address, std::optional<int> port);
  void acceptNext();
  void welcome(TcpSocket socket);
  void pollGateway();

  const Access& access;
  Gateway& gateway;
  std::optional<asio::ssl::context> tls{};
  asio::io_context io{1};
  asio::signal_set stop_signals{io, SIGINT, SIGTERM};
  asio::ip::tcp::acceptor acceptor{io};
  asio::steady_timer accept_timer{io}, poll_timer{io};
  std::deque<std::weak_ptr<BrowserConnection>> arriving{};  // no pages yet; the oldest first
};

void Server::State::listen(const std::string& address, std::optional<int> port) {
  const int number = port.value_or(kUsualPort);
  try {
    acceptor = {io, {asio::ip::make_address(address), static_cast<uint16_t>(number)}};
  } catch (const boost::system::system_error& error) {
    if (!port && error.code() == asio::error::address_in_use) return listen(address, 0);
    throw std::runtime_error(
        fmt::format("cannot listen on {} port {}: {}", address, number, error.code().message()));
  }
}

void Server::State::acceptNext() {
  acceptor.async_accept([this](ErrorCode error, TcpSocket socket) {
    if (!error) {
      welcome(std::move(socket));
      return acceptNext();
    }
    accept_timer.expires_after(std::chrono::milliseconds(100));  // until a descriptor is free
    accept_timer.async_wait([this](ErrorCode) { acceptNext(); });
  });
}

// The oldest makes room, so that connections which send nothing cannot keep a browser out.
void Server::State::welcome(TcpSocket socket) {
  std::erase_if(arriving, [](const auto& weak) { return weak.expired() || weak.lock()->isPage(); });
  // A new descriptor has the lowest free number, so it tells how many are in use.
  const bool is_short_of_files = socket.native_handle() >= sysconf(_SC_OPEN_MAX) - kFilesForDaemon;
  if (arriving.size() >= kMostArriving || is_short_of_files) {
    if (arriving.empty()) return;
    arriving.front().lock()->drop();
    arriving.pop_front();
  }
  tuneSocket(socket);
  const auto connection = std::make_shared<BrowserConnection>(
      std::move(socket), tls ? &*tls : nullptr, access, gateway);
  arriving.push_back(connection);
  connection->start();
}

void Server::State::pollGateway() {
  poll_timer.expires_after(gateway.poll());
  poll_timer.async_wait([this](ErrorCode) { pollGateway(); });
}

Server::Server(const std::string& address, std::optional<int> port, const Tls* tls,
               const Access& access, Gateway& gateway)
    : state_(new State{access, gateway}) {
  if (tls != nullptr) {
    SSL_CTX_up_ref(tls->context());  // Asio will free it too
    state_->tls.emplace(tls->context());
  }
  state_->listen(address, port);
}

Server::~Server() = default;

int Server::port() const { return state_->acceptor.local_endpoint().port(); }

void Server::serve() {
  state_->stop_signals.async_wait([this](ErrorCode, int) { state_->io.stop(); });
  state_->acceptNext();
  state_->pollGateway();
  state_->io.run();
}

}  // namespace flockd::web
