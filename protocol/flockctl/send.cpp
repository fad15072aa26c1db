#include "protocol/flockctl/send.h"

#include <fmt/core.h>

#include <deque>
#include <iostream>

#include "common/assignment.h"
#include "common/error.h"
#include "common/files.h"
#include "common/json.h"
#include "common/message.h"
#include "protocol/scenario_file.h"

namespace flockd {
namespace {

// The daemon's own description says what a command takes, so flockctl has no list to keep up.
Json argumentsOf(Client& client, const std::string& name) {
  const Json description = client.call({{"cmd", "describe"}});
  std::vector<std::string> known{"state", "watch", "record", "keys", "loadtest"};
  for (const Json& command : description.at("commands")) {
    if (command.at("name") == name) return command.at("arguments");
    known.push_back(command.at("name"));
  }
  throw unknownName("command", name, known);
}

void storeArgument(Json& command, const Json& argument, const std::string& text) {
  Json& slot = command[argument.at("name").get<std::string>()];
  const Json& type = argument.at("type");
  if (type == "text") {
    slot = text;
  } else if (type == "point" || type == "ids") {  // 1,2 or [1,2]; ids may also be several words
    for (const Json& number : parseJson(text.starts_with('[') ? text : '[' + text + ']')) {
      slot.push_back(number);
    }
  } else {
    slot = parseValue(text);
  }
}

bool isAssignment(const std::string& word) {
  return word.find('=') != std::string::npos && !word.starts_with('{') && !word.starts_with('[');
}

Json withScenarioFile(Json command) {
  if (command["cmd"] != "load_scenario" || command.size() != 2 || !command.contains("name"))
    return command;
  const std::string name = command["name"];
  return namesFile(name) ? commandToLoad(name) : command;
}

Json typedCommand(Client& client, const std::string& name, const std::vector<std::string>& words) {
  Json command = {{"cmd", name}};
  const Json arguments = argumentsOf(client, name);
  // Such a command takes any KEY=VALUE, and they are collected in that argument.
  const bool takes_values = !arguments.empty() && arguments.front().at("name") == "values";
  auto next = arguments.begin();
  for (const std::string& word : words) {
    if (isAssignment(word)) {
      const size_t equals = findEquals(word);
      const std::string key = word.substr(0, equals), text = word.substr(equals + 1);
      const auto named = std::find_if(arguments.begin(), arguments.end(),
                                      [&](const Json& each) { return each.at("name") == key; });
      if (named != arguments.end()) {
        storeArgument(command, *named, text);
      } else {
        (takes_values ? command["values"] : command)[key] = parseValue(text);
      }
    } else if (next != arguments.end() && (!takes_values || word.starts_with('{'))) {
      storeArgument(command, *next, word);
      if (next->at("type") != "ids") ++next;
    } else {
      throw InputError("usage", fmt::format("'{}' has no argument left for '{}'; write NAME=VALUE",
                                            name, excerpt(word)));
    }
  }
  return withScenarioFile(std::move(command));
}

bool isBlank(const std::string& line) {
  const size_t first = line.find_first_not_of(" \t\r");
  return first == std::string::npos || line[first] == '#';
}

}  // namespace

void sendTyped(Client& client, const Printer& printer, const std::string& name,
               const std::vector<std::string>& words) {
  client.send(name.starts_with('{') && words.empty() ? parseJson(name)
                                                     : typedCommand(client, name, words));
  const Json reply = client.receive();
  // A person needs only the message, but a script may want the error's code.
  if (reply.at("ok") == true || !printer.printsTables()) printer.print(reply);
  requireOk(reply);
}

// It runs ahead of the replies only with lines that are already there, so a program that waits for
// each reply before it writes the next line gets it.
void sendScript(Client& client, const Printer& printer) {
  constexpr size_t kMostAhead = 512;
  std::ios::sync_with_stdio(false);
  std::deque<size_t> unanswered;  // line numbers
  size_t lines_read = 0;
  Json first_refusal;
  while (std::cin || !unanswered.empty()) {
    if (unanswered.empty() ||
        (std::cin && unanswered.size() < kMostAhead && std::cin.rdbuf()->in_avail() > 0)) {
      std::string line;
      std::getline(std::cin, line);
      ++lines_read;
      if (isBlank(line)) continue;
      client.sendEncoded({&line, 1});
      unanswered.push_back(lines_read);
      continue;
    }
    Json reply = client.receive();
    printer.printRow(toText(reply));
    if (reply.at("ok") == false && first_refusal.is_null()) {
      Json& message = reply.at("error").at("message");
      message = fmt::format("line {}: {}", unanswered.front(), message.get<std::string>());
      first_refusal = reply;
    }
    unanswered.pop_front();
  }
  if (!first_refusal.is_null()) requireOk(first_refusal);
}

}  // namespace flockd
