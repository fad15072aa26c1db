#include "viewer/web/tls.h"

#include <fmt/core.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <set>
#include <system_error>

#include "common/error.h"
#include "protocol/fingerprint.h"

namespace flockd::web {
namespace {

constexpr long kSecondsOfDay = 24 * 3600;

template <class T>
auto owned(T* object, void (*release)(T*)) {
  return std::unique_ptr<T, void (*)(T*)>(object, release);
}

std::string causeInOpenSsl() {
  const unsigned long error = ERR_get_error();
  if (ERR_SYSTEM_ERROR(error)) return std::generic_category().message(ERR_GET_REASON(error));
  const char* reason = ERR_reason_error_string(error);
  return reason != nullptr ? reason : "unknown cause";
}

void requireMade(bool succeeded) {
  if (!succeeded) throw std::runtime_error("cannot make a certificate: " + causeInOpenSsl());
}

void addExtension(X509& certificate, int kind, const std::string& value) {
  const auto extension =
      owned(X509V3_EXT_conf_nid(nullptr, nullptr, kind, value.c_str()), X509_EXTENSION_free);
  requireMade(extension && X509_add_ext(&certificate, extension.get(), -1) == 1);
}

std::string alternativeNames(const std::vector<std::string>& hosts) {
  std::string names;
  for (const std::string& host : std::set(hosts.begin(), hosts.end())) {
    const std::string bare = host.starts_with('[') ? host.substr(1, host.size() - 2) : host;
    const bool is_address = owned(a2i_IPADDRESS(bare.c_str()), ASN1_OCTET_STRING_free) != nullptr;
    names += fmt::format("{}{}:{}", names.empty() ? "" : ",", is_address ? "IP" : "DNS", bare);
  }
  return names;
}

// Firefox refuses a second certificate with the same issuer and serial number, so that is random.
void fillIn(X509& certificate, const std::vector<std::string>& hosts) {
  const auto serial = owned(BN_new(), BN_free);
  X509_NAME* name = X509_get_subject_name(&certificate);
  requireMade(X509_set_version(&certificate, X509_VERSION_3) &&
              BN_rand(serial.get(), 127, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) &&
              BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(&certificate)) &&
              X509_gmtime_adj(X509_getm_notBefore(&certificate), -kSecondsOfDay) &&
              X509_gmtime_adj(X509_getm_notAfter(&certificate), 365 * kSecondsOfDay) &&
              X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC,
                                         reinterpret_cast<const uint8_t*>("flockweb"), -1, -1, 0) &&
              X509_set_issuer_name(&certificate, name));
  addExtension(certificate, NID_subject_alt_name, alternativeNames(hosts));
  addExtension(certificate, NID_ext_key_usage, "serverAuth");
}

}  // namespace

Tls::Tls() : context_(SSL_CTX_new(TLS_server_method()), SSL_CTX_free) {
  requireMade(context_ && SSL_CTX_set_min_proto_version(context(), TLS1_2_VERSION) == 1);
}

Tls::Tls(const std::string& certificate_file, const std::string& key_file) : Tls() {
  const auto require = [](int result, const std::string& file, const char* what) {
    if (result == 1) return;
    throw InputError("bad_certificate",
                     fmt::format("cannot use '{}' as {} in PEM: {}", file, what, causeInOpenSsl()));
  };
  require(SSL_CTX_use_certificate_chain_file(context(), certificate_file.c_str()), certificate_file,
          "a certificate");
  require(SSL_CTX_use_PrivateKey_file(context(), key_file.c_str(), SSL_FILETYPE_PEM), key_file,
          "the certificate's key");
  require(SSL_CTX_check_private_key(context()), key_file, "the certificate's key");
}

Tls::Tls(const std::vector<std::string>& hosts) : Tls() {
  const auto key = owned(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free);
  const auto certificate = owned(X509_new(), X509_free);
  requireMade(key && certificate);
  fillIn(*certificate, hosts);
  requireMade(X509_set_pubkey(certificate.get(), key.get()) &&
              X509_sign(certificate.get(), key.get(), EVP_sha256()) &&
              SSL_CTX_use_certificate(context(), certificate.get()) &&
              SSL_CTX_use_PrivateKey(context(), key.get()));
}

std::vector<std::string> Tls::names() const {
  const auto all =
      owned(static_cast<GENERAL_NAMES*>(X509_get_ext_d2i(SSL_CTX_get0_certificate(context()),
                                                         NID_subject_alt_name, nullptr, nullptr)),
            GENERAL_NAMES_free);
  std::vector<std::string> found;
  for (int i = 0; i < sk_GENERAL_NAME_num(all.get()); ++i) {
    const GENERAL_NAME& one = *sk_GENERAL_NAME_value(all.get(), i);
    if (one.type != GEN_DNS) continue;
    const std::string name(reinterpret_cast<const char*>(ASN1_STRING_get0_data(one.d.dNSName)),
                           ASN1_STRING_length(one.d.dNSName));
    if (!name.starts_with('*')) found.push_back(name);
  }
  return found;
}

std::string Tls::fingerprint() const { return fingerprintOf(*SSL_CTX_get0_certificate(context())); }

}  // namespace flockd::web
