#include "protocol/address.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <stdexcept>

#include "common/system.h"

namespace flockd {

std::string defaultEndpoint() {
  if (std::string chosen = environment("FLOCKD_CONTROL"); !chosen.empty()) return chosen;
  const std::string runtime = environment("XDG_RUNTIME_DIR");
  const std::string folder =
      runtime.empty() ? fmt::format("/tmp/flockd-{}", geteuid()) : runtime + "/flockd";
  mkdir(folder.c_str(), S_IRWXU);
  struct stat found {};
  if (lstat(folder.c_str(), &found) != 0 || !S_ISDIR(found.st_mode) || found.st_uid != geteuid() ||
      (found.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
    throw std::runtime_error(fmt::format(
        "{} must be a folder that only you can enter; or choose an endpoint with --control",
        folder));
  }
  return fmt::format("ipc://{}/control", folder);
}

std::string keyFileFor(const std::string& option) {
  return option.empty() ? environment("FLOCKD_KEY") : option;
}

Address controlAddress(const std::string& endpoint, const std::string& key_file) {
  Address address{endpoint.empty() ? defaultEndpoint() : endpoint};
  const std::string file = keyFileFor(key_file);
  if (!file.empty()) address.key = readClientKey(file);
  return address;
}

Address besideControl(const Address& control, const std::string& endpoint) {
  if (!control.endpoint.starts_with("tcp://") || !endpoint.starts_with("tcp://")) {
    return {endpoint, control.key};
  }
  const std::string host = control.endpoint.substr(0, control.endpoint.rfind(':'));
  return {host + endpoint.substr(endpoint.rfind(':')), control.key};
}

}  // namespace flockd
