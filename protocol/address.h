#pragma once

#include <optional>
#include <string>

#include "protocol/keys.h"

namespace flockd {

// One of a daemon's sockets, and the key that opens it if it needs one.
struct Address {
  std::string endpoint;
  std::optional<ClientKey> key;
};

// $FLOCKD_CONTROL, or else an ipc socket in a folder that only this user can enter.
// Makes the folder, and throws if it is someone else's.
std::string defaultEndpoint();

// The option --key, or if that is empty, $FLOCKD_KEY.
std::string keyFileFor(const std::string& option);

// From the options --control and --key. An empty endpoint means defaultEndpoint().
Address controlAddress(const std::string& endpoint = {}, const std::string& key_file = {});

// The address for the endpoint that `status` gives as "stream" or "events". Over TCP it keeps the
// host of `control`, which is known to work from here.
Address besideControl(const Address& control, const std::string& endpoint);

}  // namespace flockd
