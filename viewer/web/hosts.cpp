#include "viewer/web/hosts.h"

#include <fmt/core.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <memory>

#include "common/error.h"

namespace flockd::web {
namespace {

std::string inNumbers(const sockaddr& address) {
  std::array<char, NI_MAXHOST> text{};
  getnameinfo(&address, address.sa_family == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6),
              text.data(), text.size(), nullptr, 0, NI_NUMERICHOST);
  return text.data();
}

std::string withoutBrackets(const std::string& host) {
  return host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host;
}

bool isHost(const std::string& host) {
  const auto is_allowed = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_' || c == ':';
  };
  return !host.empty() && std::ranges::count(host, ':') != 1 &&
         std::ranges::all_of(host, is_allowed);
}

// Those by which other machines reach this one.
void addOwnAddresses(int family, std::vector<std::string>& hosts) {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) return;
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> owner(first, freeifaddrs);
  for (const ifaddrs* one = first; one != nullptr; one = one->ifa_next) {
    if (one->ifa_addr == nullptr || one->ifa_addr->sa_family != family) continue;
    if ((one->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) != IFF_RUNNING) continue;
    if (const std::string address = inNumbers(*one->ifa_addr); isHost(address))
      hosts.push_back(hostInUrl(address));
  }
}

void addOwnNames(std::vector<std::string>& hosts) {
  std::array<char, 256> name{};
  if (gethostname(name.data(), name.size() - 1) != 0 || !isHost(name.data())) return;
  hosts.insert(hosts.end(), {name.data(), fmt::format("{}.local", name.data())});
}

std::string resolve(const std::string& name) {
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(name.c_str(), nullptr, nullptr, &found); error != 0) {
    throw InputError("bad_value",
                     fmt::format("cannot listen on '{}': {}; give an address with no port",
                                 excerpt(name), gai_strerror(error)));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  return inNumbers(*found->ai_addr);
}

}  // namespace

std::string hostInUrl(const std::string& given) {
  const std::string host = withoutBrackets(given);
  if (!isHost(host)) {
    throw InputError(
        "bad_value",
        fmt::format("'{}' is not a host name or address; leave out any port and scheme",
                    excerpt(given)));
  }
  return host.find(':') == host.npos ? host : '[' + host + ']';
}

ListenAddress resolveListenAddress(const std::string& given) {
  ListenAddress listen{.address = given == "*" ? "0.0.0.0" : resolve(withoutBrackets(given))};
  listen.is_loopback = listen.address.starts_with("127.") || listen.address == "::1";
  if (listen.address == "0.0.0.0" || listen.address == "::") {
    addOwnAddresses(AF_INET, listen.hosts);
    if (listen.address == "::") addOwnAddresses(AF_INET6, listen.hosts);
  } else {
    listen.hosts = {hostInUrl(given), hostInUrl(listen.address)};
  }
  listen.hosts.insert(listen.hosts.end(), {"127.0.0.1", "localhost", "[::1]"});
  if (!listen.is_loopback) addOwnNames(listen.hosts);
  return listen;
}

}  // namespace flockd::web
