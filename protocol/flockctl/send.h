#pragma once

#include <string>
#include <vector>

#include "common/printer.h"
#include "protocol/client.h"

// Both print the replies, and throw the first refusal as requireOk() does.
namespace flockd {

// Sends a command typed as words. Each word is NAME=VALUE, or the value of the command's next
// argument. The name may instead be a whole command in JSON.
void sendTyped(Client& client, const Printer& printer, const std::string& name,
               const std::vector<std::string>& words);

// Sends each line of standard input, going on past refusals.
void sendScript(Client& client, const Printer& printer);

}  // namespace flockd
