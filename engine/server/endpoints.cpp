#include "engine/server/endpoints.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/un.h>

#include <charconv>

#include "common/error.h"
#include "common/log.h"

namespace flockd {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kStreamSuffix = ".stream", kEventsSuffix = ".events";
constexpr const char* kCredentialsVariable = "CREDENTIALS_DIRECTORY";

std::string beside(const std::string& control, std::string_view suffix, int port) {
  if (control.starts_with(kIpc)) return control + std::string(suffix);
  return fmt::format("tcp://{}:{}", hostOf(control), port);
}

bool isLoopback(const std::string& host) {
  in_addr address{};
  return host == "localhost" || host == "[::1]" ||
         (inet_pton(AF_INET, host.c_str(), &address) == 1 && ntohl(address.s_addr) >> 24 == 127);
}

bool hasPort(const std::string& endpoint) {
  const std::string_view text = std::string_view(endpoint).substr(endpoint.rfind(':') + 1);
  uint16_t port = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), port);
  return text == "*" || (error == std::errc() && end == text.end());
}

bool someoneListensAt(const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  const Descriptor probe(socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  return connect(probe.number(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0 ||
         errno != ECONNREFUSED;
}

}  // namespace

std::string hostOf(const std::string& endpoint) {
  return endpoint.substr(kTcp.size(), endpoint.rfind(':') - kTcp.size());
}

std::string ListenOptions::stream() const { return beside(control, kStreamSuffix, stream_port); }
std::string ListenOptions::events() const { return beside(control, kEventsSuffix, events_port); }

KeyPair ListenOptions::serverKey() const {
  const fs::path credentials = environment(kCredentialsVariable);
  return readServerKey(!credentials.empty() && hasServerKey(credentials) ? credentials
                                                                         : fs::path(keys));
}

void checkListenOptions(const ListenOptions& options) {
  const std::string& endpoint = options.control;
  const auto refuse = [&](const std::string& why) {
    throw InputError("bad_endpoint", fmt::format("--control {}: {}", endpoint, why));
  };
  if (endpoint.starts_with(kIpc)) {
    constexpr size_t kLongest = sizeof(sockaddr_un::sun_path) - 1 - kStreamSuffix.size();
    const std::string path = endpoint.substr(kIpc.size());
    if (path.empty() || path[0] == '@' || path[0] == '*') refuse("give the path of a file");
    if (fs::absolute(path).string().size() > kLongest) {
      refuse(fmt::format("the whole path may have at most {} characters", kLongest));
    }
  } else if (!endpoint.starts_with(kTcp) || !hasPort(endpoint)) {
    refuse("write ipc://PATH or tcp://ADDRESS:PORT");
  } else if (options.keys.empty() && !isLoopback(hostOf(endpoint))) {
    refuse("an address other than loopback needs --keys; make them with `flockctl keys`");
  }
  if (options.keys.empty()) return;
  options.serverKey();
  readAllowList(options.keys);
  if (options.keys == environment(kCredentialsVariable)) {
    logWarning(
        "--keys names systemd's copy of the list, so a removed key connects until the next "
        "restart; name the key folder itself, as docs/server.md shows");
  }
}

IpcLock::IpcLock(const std::string& control) {
  if (!control.starts_with(kIpc)) return;
  const std::string path = control.substr(kIpc.size());
  lock_ =
      Descriptor(open((path + ".lock").c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600));
  if (!lock_.isOpen()) {
    throw std::system_error(errno, std::generic_category(), "cannot listen at " + control);
  }
  if (flock(lock_.number(), LOCK_EX | LOCK_NB) != 0) {
    throw std::runtime_error(fmt::format(
        "another flockd is already running at {}; stop it, or choose another --control", control));
  }
  for (const std::string_view suffix : {std::string_view(), kStreamSuffix, kEventsSuffix}) {
    const std::string file = path + std::string(suffix);
    const fs::file_status found = fs::symlink_status(file);
    if (fs::exists(found) && (!fs::is_socket(found) || someoneListensAt(file))) {
      throw std::runtime_error(fmt::format("{} is already {}; choose another --control", file,
                                           fs::is_socket(found) ? "in use" : "a file"));
    }
    sockets_.push_back(file);
  }
}

IpcLock::~IpcLock() {
  for (const std::string& file : sockets_) unlink(file.c_str());
}

}  // namespace flockd
