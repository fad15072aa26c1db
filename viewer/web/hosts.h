#pragma once

#include <string>
#include <vector>

namespace flockd::web {

struct ListenAddress {
  std::string address;  // in numbers
  bool is_loopback = true;

  // What a browser may call it, as a URL writes that. The first is the likeliest to reach it.
  std::vector<std::string> hosts;
};

// Takes an address, a name of this machine, or "*" for all its addresses. Throws InputError.
ListenAddress resolveListenAddress(const std::string& given);

// A name or an address, with brackets if it is one of IPv6. Throws InputError.
std::string hostInUrl(const std::string& given);

}  // namespace flockd::web
