#include "engine/server/commands.h"

#include <fmt/core.h>

#include "common/error.h"
#include "common/json.h"
#include "engine/server/client_limits.h"
#include "engine/store/journal.h"

namespace flockd {

void requireOpenToWatchers(const Json& command) {
  const CommandSpec* spec = findCommand(allCommands(), command);
  if (spec == nullptr || spec->open_to_watchers) return;
  throw InputError("forbidden", fmt::format("this key may only watch, not '{}'", spec->name));
}

const Json& description() {
  static const Json kDescription = [] {
    Json all = describeAll(allCommands());
    const ClientLimits& limits = clientLimits();
    all["limits"].update({{"json_bytes", limits.json_bytes},
                          {"json_depth", kMaxJsonDepth},
                          {"message_bytes", limits.message_bytes},
                          {"message_parts", kMaxMessageParts},
                          {"waiting_commands", kMaxWaiting},
                          {"waiting_commands_per_client", kMaxWaitingPerClient},
                          {"waiting_bytes", limits.waiting_bytes},
                          {"unread_bytes", limits.unread_bytes},
                          {"unread_bytes_per_client", limits.unread_bytes_per_client},
                          {"connections", limits.connections},
                          {"subscribers", limits.subscribers},
                          {"queued_frame_bytes", limits.queued_frame_bytes},
                          {"queued_event_bytes", limits.queued_event_bytes},
                          {"topics", kMaxTopics}});
    return all;
  }();
  return kDescription;
}

Json errorReply(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const InputError& error) {
    return errorReply(error.code(), error.what());
  } catch (const StorageError& error) {
    return errorReply("storage", error.what());
  } catch (const std::bad_alloc&) {
    return errorReply("limit", "there is not enough memory for that");
  } catch (const std::exception& error) {
    return errorReply("internal", error.what());
  }
}

}  // namespace flockd
