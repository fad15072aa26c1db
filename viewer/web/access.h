#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace flockd::web {

enum class Role { kWatch, kControl };

struct RequestHead {
  std::string_view target, host;
  std::optional<std::string_view> origin;  // only browsers send one
};

struct Admission {
  Role role;
  std::string_view path;  // what follows the secret, with no query
};

// Decides who is served. Each role has a random secret, which is the first part of its path.
class Access {
 public:
  // `hosts` are the names and addresses that a request may be for, as a URL writes them.
  Access(bool uses_tls, std::vector<std::string> hosts);

  // Throws InputError with the text of the refusal.
  Admission admit(const RequestHead& request) const;

  std::string pathFor(Role role) const;

  // With the first of the hosts.
  std::string linkFor(Role role, int port) const;

 private:
  std::string scheme_;
  std::vector<std::string> hosts_;
  std::string watch_secret_, control_secret_;
};

}  // namespace flockd::web
