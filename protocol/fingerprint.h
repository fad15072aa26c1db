#pragma once

#include <fmt/core.h>
#include <openssl/x509.h>

#include <array>
#include <string>

namespace flockd {

// The SHA-256 of a TLS certificate, in hexadecimal, as a browser shows it.
inline std::string fingerprintOf(const X509& certificate) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  X509_digest(&certificate, EVP_sha256(), digest.data(), nullptr);
  std::string text;
  for (const unsigned char byte : digest) text += fmt::format("{:02x}", byte);
  return text;
}

}  // namespace flockd
