#pragma once

#include <openssl/types.h>

#include <memory>
#include <string>
#include <vector>

namespace flockd::web {

// A server's certificate and key, with TLS 1.2 or later.
class Tls {
 public:
  // From files in PEM. Throws InputError.
  Tls(const std::string& certificate_file, const std::string& key_file);

  // A new certificate for these hosts, signed by itself. Its key never leaves the memory.
  explicit Tls(const std::vector<std::string>& hosts);

  SSL_CTX* context() const { return context_.get(); }

  // The DNS names that the certificate is for, less those with a wildcard.
  std::vector<std::string> names() const;

  std::string fingerprint() const;

 private:
  Tls();

  std::shared_ptr<SSL_CTX> context_;
};

}  // namespace flockd::web
