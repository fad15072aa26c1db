#include <fmt/core.h>

#include "common/command_line.h"
#include "common/error.h"
#include "common/json.h"
#include "common/log.h"
#include "common/printer.h"
#include "common/system.h"
#include "viewer/web/hosts.h"
#include "viewer/web/server.h"

namespace flockd::web {
namespace {

struct WebOptions {
  std::string control, key, listen = "127.0.0.1", certificate, certificate_key;
  std::optional<int> port;
  std::vector<std::string> hosts;
  bool json = false;
};

void declareOptions(CLI::App& app, WebOptions& options) {
  app.add_option("--control", options.control, "The daemon's endpoint, as for flockctl")
      ->type_name("ENDPOINT");
  app.add_option("--key", options.key, "The key for a daemon with --keys")->type_name("FILE");
  app.add_option(
         "--port", options.port,
         fmt::format("The port; by default {}, or a free port if that is in use", kUsualPort))
      ->type_name("P")
      ->check(between(0, 65535));
  app.add_option("--listen", options.listen,
                 "The address to listen on; 0.0.0.0 also serves other machines, over TLS")
      ->type_name("ADDRESS")
      ->capture_default_str();
  app.add_option("--host", options.hosts, "A name or address by which browsers reach this machine")
      ->type_name("NAME");
  CLI::Option* certificate =
      app.add_option("--cert", options.certificate,
                     "A certificate in PEM; by default a self-signed one is generated");
  CLI::Option* key =
      app.add_option("--cert-key", options.certificate_key, "The certificate's private key");
  certificate->type_name("FILE")->needs(key);
  key->type_name("FILE")->needs(certificate);
  app.add_flag("--json", options.json, kJsonOptionHelp);
}

void serve(const WebOptions& options) {
  const Address control = controlAddress(options.control, options.key);
  const ListenAddress listen = resolveListenAddress(options.listen);
  std::optional<Tls> tls;
  if (!options.certificate.empty()) tls.emplace(options.certificate, options.certificate_key);

  std::vector<std::string> hosts;
  for (const std::string& host : options.hosts) hosts.push_back(hostInUrl(host));
  for (const auto& more : {tls ? tls->names() : std::vector<std::string>(), listen.hosts})
    hosts.insert(hosts.end(), more.begin(), more.end());
  const bool makes_certificate = !tls && !listen.is_loopback;
  if (makes_certificate) tls.emplace(hosts);

  allowManySockets();
  const Access access(tls.has_value(), hosts);
  Gateway gateway(control, access.pathFor(Role::kWatch));
  gateway.poll();  // a malformed endpoint shows here
  Server server(listen.address, options.port, tls ? &*tls : nullptr, access, gateway);

  if (listen.is_loopback)
    logInfo("the links work on this machine; for others, add --listen 0.0.0.0");
  if (makes_certificate)
    logInfo("browsers will warn of the new certificate; compare its SHA-256 with the fingerprint");
  Json links{{"url", access.linkFor(Role::kControl, server.port())},
             {"watch_url", access.linkFor(Role::kWatch, server.port())}};
  if (tls) links["fingerprint"] = tls->fingerprint();
  Printer(options.json).print(links);
  server.serve();
}

int runWeb(int argc, char** argv) {
  CLI::App app("Shows a running flockd in browsers. It prints a link to control and one to watch.",
               "flockweb");
  WebOptions options;
  declareOptions(app, options);
  if (const std::optional<int> status = parseArguments(app, argc, argv)) return *status;
  serve(options);
  return 0;
}

}  // namespace
}  // namespace flockd::web

int main(int argc, char** argv) {
  return flockd::exitStatusOf("flockweb", [&] { return flockd::web::runWeb(argc, argv); });
}
