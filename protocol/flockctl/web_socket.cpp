#include "protocol/flockctl/web_socket.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <openssl/http.h>
#include <openssl/rand.h>
#include <openssl/ssl.h>
#include <sys/socket.h>
#include <wslay/wslay.h>

#include <csignal>
#include <vector>

#include "common/error.h"
#include "common/text.h"
#include "protocol/fingerprint.h"
#include "protocol/web_link.h"

namespace flockd {
namespace {

using Bio = std::unique_ptr<BIO, void (*)(BIO*)>;

struct WebLink {
  bool uses_tls = false;
  std::string host_and_port, path;
};

WebLink parseWebLink(const std::string& text) {
  char *host = nullptr, *port = nullptr, *path = nullptr;
  int uses_tls = 0;
  if (OSSL_HTTP_parse_url(text.c_str(), &uses_tls, nullptr, &host, &port, nullptr, &path, nullptr,
                          nullptr) != 1)
    throw InputError("usage", "--web takes a link that flockweb has printed");
  WebLink link{uses_tls != 0, fmt::format("{}:{}", host, port), path};
  for (char* part : {host, port, path}) OPENSSL_free(part);
  if (link.path.ends_with('/')) link.path.pop_back();
  return link;
}

// The certificate is checked before the link's secret is sent.
void startTls(Bio& bio, const std::string& fingerprint) {
  static const std::shared_ptr<SSL_CTX> kContext(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
  bio.reset(BIO_push(BIO_new_ssl(kContext.get(), /*client=*/1), bio.release()));
  if (BIO_do_handshake(bio.get()) != 1) throw std::runtime_error("the link does not lead to TLS");
  SSL* tls = nullptr;
  BIO_get_ssl(bio.get(), &tls);
  const X509* certificate = SSL_get0_peer_certificate(tls);
  if (certificate == nullptr || !equalIgnoringCase(fingerprintOf(*certificate), fingerprint))
    throw InputError("usage", "--fingerprint must be the one that flockweb has printed");
}

// The key guards against caches between a browser and a server, so a fixed one does here.
void upgrade(BIO* bio, const WebLink& link) {
  const std::string request = fmt::format(
      "GET {}{} HTTP/1.1\r\nHost: {}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
      "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: ZmxvY2tjdGwgdmlld2VyLg==\r\n\r\n",
      link.path, kSocketPath, link.host_and_port);
  BIO_write(bio, request.data(), static_cast<int>(request.size()));
  constexpr size_t kLongestHead = 8192;
  std::string head;
  for (char next = 0; !head.ends_with("\r\n\r\n") && head.size() < kLongestHead; head += next) {
    if (BIO_read(bio, &next, 1) != 1) break;
  }
  if (head.starts_with("HTTP/1.1 101")) return;
  throw std::runtime_error(
      fmt::format("flockweb did not open the link: {}",
                  head.empty() ? "no answer" : excerpt(head.substr(0, head.find('\r')))));
}

// wslay is told why nothing was read or written.
ssize_t transferred(int bytes, BIO* bio, wslay_event_context_ptr context) {
  if (bytes > 0) return bytes;
  wslay_event_set_error(context,
                        BIO_should_retry(bio) ? WSLAY_ERR_WOULDBLOCK : WSLAY_ERR_CALLBACK_FAILURE);
  return -1;
}

}  // namespace

struct WebSocket::State {
  struct Received {
    std::vector<uint8_t> bytes;
    bool is_text;
  };

  ~State() {
    if (context != nullptr) wslay_event_context_free(context);
  }

  static ssize_t read(wslay_event_context_ptr wslay, uint8_t* data, size_t size, int, void* self) {
    BIO* from = static_cast<State*>(self)->bio.get();
    return transferred(BIO_read(from, data, static_cast<int>(size)), from, wslay);
  }

  static ssize_t write(wslay_event_context_ptr wslay, const uint8_t* data, size_t size, int,
                       void* self) {
    BIO* to = static_cast<State*>(self)->bio.get();
    return transferred(BIO_write(to, data, static_cast<int>(size)), to, wslay);
  }

  static int makeMask(wslay_event_context_ptr, uint8_t* mask, size_t size, void*) {
    return RAND_bytes(mask, static_cast<int>(size)) == 1 ? 0 : -1;
  }

  static void keep(wslay_event_context_ptr, const wslay_event_on_msg_recv_arg* got, void* self) {
    if (wslay_is_ctrl_frame(got->opcode)) return;
    static_cast<State*>(self)->received.push_back(
        {{got->msg, got->msg + got->msg_length}, got->opcode == WSLAY_TEXT_FRAME});
  }

  Bio bio{nullptr, BIO_free_all};
  int descriptor = -1;
  wslay_event_context_ptr context = nullptr;
  std::vector<Received> received;
};

WebSocket::WebSocket(const std::string& link, const std::string& fingerprint)
    : state_(std::make_unique<State>()) {
  std::signal(SIGPIPE, SIG_IGN);  // OpenSSL writes with no MSG_NOSIGNAL
  const WebLink parts = parseWebLink(link);
  Bio& bio = state_->bio;
  bio.reset(BIO_new_connect(parts.host_and_port.c_str()));
  BIO_set_conn_mode(bio.get(), BIO_SOCK_NODELAY);
  if (BIO_do_connect(bio.get()) != 1)
    throw std::runtime_error(fmt::format("no flockweb answers at {}", parts.host_and_port));
  BIO_get_fd(bio.get(), &state_->descriptor);
  const timeval patience{.tv_sec = 15};
  setsockopt(descriptor(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  if (parts.uses_tls) startTls(bio, fingerprint);
  upgrade(bio.get(), parts);
  fcntl(descriptor(), F_SETFL, O_NONBLOCK);

  const wslay_event_callbacks callbacks{.recv_callback = State::read,
                                        .send_callback = State::write,
                                        .genmask_callback = State::makeMask,
                                        .on_msg_recv_callback = State::keep};
  if (wslay_event_context_client_init(&state_->context, &callbacks, state_.get()) != 0)
    throw std::bad_alloc();
}

WebSocket::~WebSocket() = default;

int WebSocket::descriptor() const { return state_->descriptor; }

void WebSocket::send(std::string_view text) {
  if (wslay_event_get_write_enabled(state_->context) == 0) return;
  const wslay_event_msg message{WSLAY_TEXT_FRAME, reinterpret_cast<const uint8_t*>(text.data()),
                                text.size()};
  wslay_event_queue_msg(state_->context, &message);
  if (wslay_event_send(state_->context) != 0) wslay_event_shutdown_write(state_->context);
}

void WebSocket::receive(const Take& take) {
  if (wslay_event_recv(state_->context) != 0 || wslay_event_want_read(state_->context) == 0)
    throw std::runtime_error("flockweb has closed the connection");
  for (const State::Received& one : state_->received) take(one.bytes, one.is_text);
  state_->received.clear();
}

}  // namespace flockd
