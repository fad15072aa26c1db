#include "engine/server/listener.h"

#include <fmt/core.h>
#include <netdb.h>

#include <array>

#include "common/log.h"
#include "engine/server/client_limits.h"
#include "engine/server/connection_limiter.h"

namespace flockd {
namespace fs = std::filesystem;

Listener::Listener(ListenOptions options)
    : options_(std::move(options)),
      ipc_lock_(options_.control),
      context_(/*io_threads=*/2),
      zap_handler(context_, zmq::socket_type::rep),
      control(context_, zmq::socket_type::router),
      stream(context_, zmq::socket_type::xpub),
      events(context_, zmq::socket_type::xpub) {
  zap_handler.set(zmq::sockopt::linger, 0);
  zap_handler.bind("inproc://zeromq.zap.01");

  // ZeroMQ silently drops a peer that exceeds its size limit, so that limit is set above ours.
  control.set(zmq::sockopt::maxmsgsize, static_cast<int64_t>(2 * clientLimits().message_bytes));
  control.set(zmq::sockopt::router_mandatory, true);
  control.set(zmq::sockopt::linger, 200);
  control.set(zmq::sockopt::affinity, uint64_t{1});  // so that no reply queues behind frames
  // A frozen subscriber holds this many messages and no more.
  stream.set(zmq::sockopt::sndhwm, 8);
  stream.set(zmq::sockopt::linger, 0);
  // SubscriberSet limits the queued events by bytes. ZeroMQ would not report what it dropped.
  events.set(zmq::sockopt::sndhwm, 0);
  events.set(zmq::sockopt::linger, 500);  // for the last events, such as `shutdown`
  for (zmq::socket_t* publisher : {&stream, &events}) {
    publisher->set(zmq::sockopt::affinity, uint64_t{2});
    publisher->set(zmq::sockopt::maxmsgsize, int64_t{1024});
    publisher->set(zmq::sockopt::xpub_verbose, true);
  }
  control_endpoint = bind(control, options_.control);
  reserveConnectionsFor(control_endpoint);
  stream_endpoint = bind(stream, options_.stream());
  events_endpoint = bind(events, options_.events());
}

std::string Listener::bind(zmq::socket_t& socket, const std::string& endpoint) {
  if (!options_.keys.empty()) {
    socket.set(zmq::sockopt::curve_server, true);
    socket.set(zmq::sockopt::curve_secretkey, options_.serverKey().secret_key);
  }
  // A peer that never finishes its handshake loses its connection slot.
  socket.set(zmq::sockopt::handshake_ivl, 5000);
  std::string address = endpoint;
  if (endpoint.starts_with(kIpc)) {
    address = std::string(kIpc) + fs::absolute(endpoint.substr(kIpc.size())).string();
  } else {
    // With a domain, ZeroMQ refuses its oldest protocol, which a web page's request could pass for.
    socket.set(zmq::sockopt::zap_domain, "flockd");
    socket.set(zmq::sockopt::ipv6, hostOf(endpoint).starts_with('['));
    socket.set(zmq::sockopt::tcp_keepalive, 1);
    socket.set(zmq::sockopt::backlog, 1024);
    if (hostOf(endpoint) == "localhost") address.replace(kTcp.size(), 9, "127.0.0.1");
  }
  try {
    socket.bind(address);
  } catch (const zmq::error_t& error) {
    throw std::runtime_error(fmt::format("cannot listen at {}: {}", endpoint, error.what()));
  }
  return socket.get(zmq::sockopt::last_endpoint);
}

// The parts are those of ZeroMQ's RFC 27: version, request id, domain, address, identity,
// mechanism, key.
void Listener::authenticatePeers() {
  for (Parts request; !(request = receiveParts(zap_handler)).empty();) {
    const std::string role = roleOf(request);
    Parts reply;
    for (const std::string& part :
         {request.at(0).to_string(), request.at(1).to_string(),
          std::string(role.empty() ? "400" : "200"), std::string(), role, std::string()}) {
      reply.emplace_back(part);
    }
    sendParts(zap_handler, reply);
  }
}

// The allow-list is read for each new connection, so a change to it needs no restart.
std::string Listener::roleOf(const Parts& request) const {
  if (options_.keys.empty()) return "control";
  if (request.size() != 7 || request[6].size() != 32) return "";
  std::array<char, 41> key{};
  zmq_z85_encode(key.data(), request[6].data<uint8_t>(), request[6].size());
  try {
    for (const AllowedClient& client : readAllowList(options_.keys)) {
      if (client.public_key == key.data()) return client.in_control ? "control" : "watch";
    }
    logWarning(
        fmt::format("refused the unknown key {} from {}", key.data(), request[3].to_string()));
  } catch (const std::exception& error) {
    logWarning(fmt::format("refused a client: {}", error.what()));
  }
  return "";
}

bool Listener::hasControlRole(zmq::message_t& part) const {
  if (options_.keys.empty()) return true;
  const char* role = zmq_msg_gets(part.handle(), "User-Id");
  return role != nullptr && std::string_view(role) == "control";
}

// A wildcard is replaced by the address that the connection came in at.
std::string Listener::reachable(const std::string& endpoint, int connection) {
  if (!endpoint.starts_with("tcp://0.0.0.0:") && !endpoint.starts_with("tcp://[::]:")) {
    return endpoint;
  }
  sockaddr_storage storage{};
  auto* local = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  std::array<char, NI_MAXHOST> text{};
  if (getsockname(connection, local, &size) != 0 ||
      getnameinfo(local, size, text.data(), text.size(), nullptr, 0, NI_NUMERICHOST) != 0) {
    return endpoint;  // the client has left
  }
  std::string host = text.data();
  if (host.starts_with("::ffff:")) host.erase(0, host.rfind(':') + 1);
  if (host.find(':') != std::string::npos) host = '[' + host + ']';
  return std::string(kTcp) + host + endpoint.substr(endpoint.rfind(':'));
}

}  // namespace flockd
