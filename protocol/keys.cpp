#include "protocol/keys.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <zmq.h>

#include <algorithm>
#include <array>

#include "common/error.h"
#include "common/files.h"
#include "common/json.h"
#include "common/system.h"

namespace flockd {
namespace fs = std::filesystem;
namespace {

constexpr int kKeyFormat = 1;
constexpr size_t kKeyLength = 40;
constexpr size_t kMaxKeyFileBytes = 1 << 22;
constexpr const char* kServerFile = "server.json";
constexpr const char* kAllowListFile = "allowed.json";

template <class Read>
auto readKeyFile(const fs::path& file, Read read) {
  const std::string text = readFile(file, kMaxKeyFileBytes);
  try {
    const Json content = parseJson(text);
    if (content.at("format").get<int>() > kKeyFormat) {
      throw InputError("newer_format", "it was written by a newer flockctl");
    }
    return read(content);
  } catch (const Json::exception& error) {
    throw InputError("bad_key", fmt::format("{}: not as `flockctl keys` writes it: {}",
                                            file.string(), error.what()));
  } catch (const InputError& error) {
    throw error.within(file.string());
  }
}

std::string keyIn(const Json& object, const char* name) {
  auto key = object.at(name).get<std::string>();
  std::array<uint8_t, 32> bytes{};
  if (key.size() != kKeyLength || zmq_z85_decode(bytes.data(), key.c_str()) == nullptr) {
    throw InputError("bad_key", fmt::format("'{}' must be {} characters of Z85", name, kKeyLength));
  }
  return key;
}

KeyPair pairIn(const Json& object) {
  return {keyIn(object, "public_key"), keyIn(object, "secret_key")};
}

Json newPair() {
  std::array<char, kKeyLength + 1> public_key{}, secret_key{};
  if (zmq_curve_keypair(public_key.data(), secret_key.data()) != 0) {
    throw std::runtime_error("this ZeroMQ was built without CURVE");
  }
  return {{"public_key", public_key.data()}, {"secret_key", secret_key.data()}};
}

// A new file is private. One that is replaced keeps its mode: a service may have to read it.
void writeKeyFile(const fs::path& file, Json content) {
  content["format"] = kKeyFormat;
  const fs::perms mode = fs::exists(file) ? fs::status(file).permissions() : fs::perms::owner_all;
  const mode_t usual = umask(static_cast<mode_t>(~mode & fs::perms::all));
  writeFile(file, toText(content, 2) + '\n');
  umask(usual);
}

void writeAllowList(const fs::path& folder, const std::vector<AllowedClient>& clients) {
  Json list = Json::array();
  for (const AllowedClient& client : clients) {
    list.push_back({{"name", client.name},
                    {"public_key", client.public_key},
                    {"role", client.in_control ? "control" : "watch"}});
  }
  writeKeyFile(folder / kAllowListFile, {{"clients", list}});
}

}  // namespace

bool hasServerKey(const fs::path& folder) { return fs::exists(folder / kServerFile); }

ClientKey readClientKey(const fs::path& file) {
  return readKeyFile(file, [](const Json& content) {
    return ClientKey{pairIn(content), keyIn(content, "server_key")};
  });
}

KeyPair readServerKey(const fs::path& folder) { return readKeyFile(folder / kServerFile, pairIn); }

std::vector<AllowedClient> readAllowList(const fs::path& folder) {
  return readKeyFile(folder / kAllowListFile, [](const Json& content) {
    std::vector<AllowedClient> clients;
    for (const Json& client : content.at("clients")) {
      const auto role = client.at("role").get<std::string>();
      if (role != "control" && role != "watch") {
        throw unknownName("role", role, {"control", "watch"});
      }
      clients.push_back(
          {client.at("name").get<std::string>(), keyIn(client, "public_key"), role == "control"});
    }
    return clients;
  });
}

void makeKeys(const fs::path& folder, const std::vector<std::string>& in_control,
              const std::vector<std::string>& watch_only) {
  std::vector<AllowedClient> clients;
  if (fs::exists(folder / kAllowListFile)) clients = readAllowList(folder);
  const size_t first_new = clients.size();
  const auto add = [&](const std::string& name, bool control) {
    checkFileName(name);
    if (std::ranges::count(clients, name, &AllowedClient::name) > 0 ||
        fs::exists(folder / (name + ".key"))) {
      throw InputError("exists", fmt::format("{} already has a key '{}'", folder.string(), name));
    }
    clients.push_back({name, "", control});
  };
  for (const std::string& name : in_control) add(name, true);
  for (const std::string& name : watch_only) add(name, false);

  if (fs::create_directories(folder)) fs::permissions(folder, fs::perms::owner_all);
  if (!hasServerKey(folder)) writeKeyFile(folder / kServerFile, newPair());
  const std::string server_key = readServerKey(folder).public_key;
  for (size_t i = first_new; i < clients.size(); ++i) {
    Json key = newPair();
    key["server_key"] = server_key;
    clients[i].public_key = keyIn(key, "public_key");
    writeKeyFile(folder / (clients[i].name + ".key"), key);
  }
  writeAllowList(folder, clients);
}

}  // namespace flockd
