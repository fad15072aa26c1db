#pragma once

#include <filesystem>
#include <string>
#include <vector>

// CURVE keys, as 40 characters of Z85. A key folder holds the daemon's own pair in server.json,
// the allow-list in allowed.json, and a file NAME.key to hand to each client.
namespace flockd {

struct KeyPair {
  std::string public_key, secret_key;
};

struct ClientKey {
  KeyPair own;
  std::string server_key;
};

struct AllowedClient {
  std::string name;
  std::string public_key;
  bool in_control = false;  // otherwise it may only watch
};

bool hasServerKey(const std::filesystem::path& folder);

// These throw an InputError that names the file.
ClientKey readClientKey(const std::filesystem::path& file);
KeyPair readServerKey(const std::filesystem::path& folder);
std::vector<AllowedClient> readAllowList(const std::filesystem::path& folder);

// Makes whatever the folder lacks, and adds these clients. It never replaces a key.
void makeKeys(const std::filesystem::path& folder, const std::vector<std::string>& in_control,
              const std::vector<std::string>& watch_only);

}  // namespace flockd
