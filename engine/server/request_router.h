#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "engine/server/mailbox.h"
#include "engine/server/unread_bytes.h"
#include "protocol/socket.h"

namespace flockd {

struct Sender {
  int connection = -1;  // its descriptor
  bool in_control = false;
};

// Checks commands, and routes them to the stepping thread and their replies back. Each client's
// commands are executed and answered in the order sent, and no client waits for another's steps,
// saves or unread replies.
class RequestRouter {
 public:
  // Returns false if the client has no room for the reply yet.
  using Send = std::function<bool(Parts& message)>;

  // The reply to `status`.
  using Status = std::function<Json(const Sender& sender)>;

  RequestRouter(Mailbox& mailbox, Send send, Status status);

  // Takes a message from the ROUTER socket.
  void accept(Parts message, Sender sender);

  // Moves commands to the mailbox and replies to their clients, as far as they can go.
  void advance();

  // How soon to call advance() again, even if nothing arrives.
  std::chrono::milliseconds pollTimeout() const;
  size_t waiting() const { return waiting_; }

  // Refuses every command that is still unanswered.
  void close();

 private:
  struct ClientRequest {
    Parts message;
    size_t text_part = 0;  // the parts before it are the return address
    size_t bytes = 0;
    Sender sender;

    bool checked = false;
    const CommandSpec* spec = nullptr;  // null if it was refused
    Json command, reply;
    std::optional<Json> id;

    Scheduling scheduling() const { return schedulingOf(spec); }
    bool mayHaveLargeReply() const { return spec != nullptr && spec->may_have_large_reply; }
  };

  struct ClientSession {
    std::deque<ClientRequest> waiting, in_flight;
    std::deque<Parts> unsent;
    UnreadBytes unread_bytes = noUnreadBytes();
    bool awaits_large_reply = false;

    bool isIdle() const {
      return waiting.empty() && in_flight.empty() && unsent.empty() && *unread_bytes == 0;
    }
  };

  static void check(ClientRequest& request);
  static bool mayFollow(const ClientSession& session, const ClientRequest& request);
  bool advance(const std::string& client, ClientSession& session,
               std::vector<QueuedCommand>& batch);
  void finish(ClientSession& session, std::deque<ClientRequest>& queue);
  Parts replyTo(const ClientSession& session, ClientRequest& request);
  void answerImmediately(ClientRequest& request) const;
  Parts encodeReply(const ClientSession& session, ClientRequest& request) const;
  const UnreadBytes& unreadBytesOfRole(const ClientRequest& request) const;
  bool mustReadFirst(const ClientSession& session, const ClientRequest& request) const;
  void removeIdleSessions();

  Mailbox& mailbox_;
  Send send_;
  Status status_;
  std::unordered_map<std::string, ClientSession> sessions_;
  std::unordered_set<std::string> active_;  // the sessions that advance() must look at
  bool has_more_ = false;                   // a session used up its turn
  size_t waiting_ = 0, waiting_bytes_ = 0;
  Mailbox::Clock::time_point cleanup_due_;

  // Counted separately, so that watchers who do not read cannot get a controller refused.
  UnreadBytes unread_by_controllers_ = noUnreadBytes(), unread_by_watchers_ = noUnreadBytes();
};

}  // namespace flockd
