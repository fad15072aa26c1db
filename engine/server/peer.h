#pragma once

#include <sys/types.h>

#include <string>

namespace flockd {

// A client's connection, seen from outside ZeroMQ. ZeroMQ owns the descriptor, and may close it at
// any moment. Its number may then go to another file, so the inode is remembered too.
class Peer {
 public:
  explicit Peer(int descriptor);

  bool operator==(const Peer&) const = default;

  bool isOpen() const;

  // Whether the client connected to this endpoint, which is written as ZeroMQ reports it.
  bool isConnectedTo(const std::string& endpoint) const;

  // Whether the system's buffer is full, so that further messages queue in the daemon.
  bool isBackedUp() const;

  // ZeroMQ then frees what it had queued, and the client's ZeroMQ connects again.
  void disconnect() const;

 private:
  int descriptor_;
  ino_t inode_;
};

}  // namespace flockd
