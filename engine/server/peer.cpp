#include "engine/server/peer.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include "common/system.h"
#include "engine/server/endpoints.h"

namespace flockd {
namespace {

// 0 if it is not an open socket.
ino_t inodeOf(int descriptor) {
  struct stat found {};
  return fstat(descriptor, &found) == 0 && S_ISSOCK(found.st_mode) ? found.st_ino : 0;
}

}  // namespace

Peer::Peer(int descriptor) : descriptor_(descriptor), inode_(inodeOf(descriptor)) {}

bool Peer::isOpen() const { return inode_ != 0 && inodeOf(descriptor_) == inode_; }

bool Peer::isConnectedTo(const std::string& endpoint) const {
  sockaddr_storage local{};
  socklen_t size = sizeof local;
  if (getsockname(descriptor_, reinterpret_cast<sockaddr*>(&local), &size) != 0) return false;
  if (local.ss_family == AF_UNIX) {
    return std::string_view(endpoint).substr(kIpc.size()) ==
           reinterpret_cast<const sockaddr_un*>(&local)->sun_path;
  }
  // IPv4 and IPv6 keep the port in the same place.
  const uint16_t port = ntohs(reinterpret_cast<const sockaddr_in*>(&local)->sin_port);
  return endpoint.ends_with(':' + std::to_string(port));
}

bool Peer::isBackedUp() const {
  pollfd room{descriptor_, POLLOUT, 0};
  return poll(&room, 1, 0) == 0;
}

void Peer::disconnect() const {
  // A duplicate descriptor cannot be reused for another file between the check and the shutdown.
  const Descriptor copy(fcntl(descriptor_, F_DUPFD_CLOEXEC, 0));
  if (inode_ != 0 && inodeOf(copy.number()) == inode_) shutdown(copy.number(), SHUT_RDWR);
}

}  // namespace flockd
