#include "viewer/web/access.h"

#include <fmt/core.h>
#include <openssl/crypto.h>
#include <openssl/rand.h>

#include <algorithm>
#include <array>

#include "common/error.h"
#include "common/text.h"

namespace flockd::web {
namespace {

// 100 bits, in letters that are not taken for one another when they are typed from a board.
std::string newSecret() {
  constexpr std::string_view kLetters = "0123456789abcdefghjkmnpqrstvwxyz";
  std::array<unsigned char, 20> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1) throw std::runtime_error("no random numbers");
  std::string secret;
  for (const unsigned char byte : bytes) secret += kLetters[byte % kLetters.size()];
  return secret;
}

// The time that it takes tells nothing of how much was right.
bool startsWithSecret(std::string_view path, const std::string& secret) {
  const std::string_view given = path.substr(0, path.find('/'));
  return given.size() == secret.size() &&
         CRYPTO_memcmp(given.data(), secret.data(), secret.size()) == 0;
}

// Any port will do, since a tunnel may have another than the gateway.
std::string_view withoutPort(std::string_view host) {
  const size_t colon = host.find_last_not_of("0123456789");
  return colon != host.npos && host[colon] == ':' ? host.substr(0, colon) : host;
}

void refuseUnless(bool allowed, const char* why) {
  if (!allowed) throw InputError("forbidden", why);
}

}  // namespace

Access::Access(bool uses_tls, std::vector<std::string> hosts)
    : scheme_(uses_tls ? "https://" : "http://"),
      hosts_(std::move(hosts)),
      watch_secret_(newSecret()),
      control_secret_(newSecret()) {}

Admission Access::admit(const RequestHead& request) const {
  std::string_view path = request.target.substr(0, request.target.find('?'));
  path = path.starts_with('/') ? path.substr(1) : "";
  const bool controls = startsWithSecret(path, control_secret_);
  refuseUnless(controls || startsWithSecret(path, watch_secret_),
               "This link is incomplete or out of date. Ask for a new one.");

  const auto is_asked = [&](const std::string& host) {
    return equalIgnoringCase(host, withoutPort(request.host));
  };
  refuseUnless(std::ranges::any_of(hosts_, is_asked),
               "This server does not accept that host name. It can be added with --host.");
  refuseUnless(
      !request.origin || equalIgnoringCase(*request.origin, scheme_ + std::string(request.host)),
      "Pages of other sites may not use this one.");
  return {controls ? Role::kControl : Role::kWatch, path.substr(watch_secret_.size())};
}

std::string Access::pathFor(Role role) const {
  return '/' + (role == Role::kControl ? control_secret_ : watch_secret_) + '/';
}

std::string Access::linkFor(Role role, int port) const {
  return fmt::format("{}{}:{}{}", scheme_, hosts_.front(), port, pathFor(role));
}

}  // namespace flockd::web
