#include "viewer/web/command_relay.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/error.h"
#include "common/json.h"
#include "common/message.h"
#include "viewer/web/limits.h"

namespace flockd::web {
namespace {

// Several, so that one page's long command does not hold up another's `pause`.
constexpr size_t kControlChannels = 8;

// All watchers share one channel, which rests, so that their questions cannot stop the run.
constexpr int kRestOfWatchers = 4;

Message replyMessage(Json reply) {
  if (!detachBinaries(reply).empty())
    reply = errorReply("unsupported", "the reply has arrays, which flockweb does not carry");
  Message message = jsonMessage("reply", std::move(reply));
  if (message->bytes.size() <= kMostReplyBytes) return message;
  return replyMessage(
      errorReply("limit", fmt::format("the reply has more than {} bytes", kMostReplyBytes)));
}

}  // namespace

CommandRelay::CommandRelay(const Address& control, const RunWatcher& run) : run_(run) {
  of_watchers_.emplace_back(control, Timeouts{}, kRestOfWatchers);
  while (of_controllers_.size() < kControlChannels) of_controllers_.emplace_back(control);
}

bool CommandRelay::serve(const std::shared_ptr<Visitor>& visitor) {
  if (!visitor->hasCommand() || !(run_.isLive() || run_.isAway())) return false;
  auto& channels = visitor->role() == Role::kControl ? of_controllers_ : of_watchers_;
  const auto channel = std::ranges::find_if(channels, &Channel::isReady);
  if (channel == channels.end()) return false;

  const auto answer = [asker = std::weak_ptr(visitor)](Json reply) {
    if (const auto still_there = asker.lock()) still_there->reply(replyMessage(std::move(reply)));
  };
  try {
    channel->send(checkedCommand(visitor->takeCommand(), visitor->role()), answer);
  } catch (const InputError& error) {
    answer(errorReply(error.code(), error.what()));
  }
  return true;
}

// The daemon gets what was parsed here, never the text, so the two cannot read it differently.
Json CommandRelay::checkedCommand(const std::string& text, Role role) const {
  Json command = parseJson(text);
  if (!command.contains("cmd") || !command["cmd"].is_string())
    throw InputError("bad_command", R"(a command must be a JSON object with the text "cmd")");
  if (run_.isAway()) throw InputError("away", "the daemon cannot be reached");
  if (const std::string name = command["cmd"]; role == Role::kWatch && !run_.isOpenToWatchers(name))
    throw InputError("forbidden", fmt::format("this link may only watch, not '{}'", excerpt(name)));
  return command;
}

void CommandRelay::poll() {
  for (Channel& channel : of_watchers_) channel.poll();
  for (Channel& channel : of_controllers_) channel.poll();
}

}  // namespace flockd::web
