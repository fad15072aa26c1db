#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/system.h"
#include "protocol/keys.h"

// Where a daemon may listen.
namespace flockd {

constexpr std::string_view kIpc = "ipc://", kTcp = "tcp://";

struct ListenOptions {
  // The endpoints that are derived from `control`.
  std::string stream() const;
  std::string events() const;

  // From systemd's credential server.json if there is one, or else from the key folder. The
  // allow-list always comes from the folder, since a credential is a copy that never changes.
  KeyPair serverKey() const;

  std::string control;
  int stream_port = 0, events_port = 0;  // over TCP; 0 for any free one
  std::string keys;                      // a key folder; empty for no authentication
};

// Throws InputError for a malformed endpoint, bad keys, or an endpoint that other machines could
// reach with no key.
void checkListenOptions(const ListenOptions& options);

// The host part of a TCP endpoint.
std::string hostOf(const std::string& endpoint);

// Locks an ipc endpoint and those derived from it. Without the lock, ZeroMQ would silently take
// them from a daemon that is using them.
class IpcLock {
 public:
  explicit IpcLock(const std::string& control);
  IpcLock(const IpcLock&) = delete;
  IpcLock& operator=(const IpcLock&) = delete;
  ~IpcLock();

 private:
  Descriptor lock_;
  std::vector<std::string> sockets_;
};

}  // namespace flockd
