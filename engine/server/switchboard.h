#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "engine/server/mailbox.h"
#include "protocol/socket.h"

namespace flockd {

// Checks commands, and sees that each client's are carried out and answered in the order sent,
// while no client waits for another's steps, saves or unread replies.
class Switchboard {
 public:
  // Returns false if the client has no room for the reply yet.
  using Send = std::function<bool(Parts& message)>;

  // The reply to `status`, given a part of the message that asked for it.
  using Status = std::function<Json(zmq::message_t& asker)>;

  Switchboard(Mailbox& mailbox, Send send, Status status);

  // Takes a message from the ROUTER socket.
  void accept(Parts message, bool in_control);

  // Moves commands to the mailbox and replies to their clients, as far as they can go.
  void advance();

  // How soon to call advance() again, even if nothing arrives.
  std::chrono::milliseconds patience() const;
  size_t waiting() const { return waiting_; }

  // Refuses all that is still unanswered.
  void close();

 private:
  struct Ticket {
    Parts message;
    size_t text_part = 0;  // the parts before it are the return address
    size_t bytes = 0;
    bool in_control = false;

    bool checked = false;
    const CommandSpec* spec = nullptr;  // null if it was refused
    Handling handling = Handling::kAtOnce;
    Json command, reply;
    std::optional<Json> id;
  };

  struct Line {
    std::deque<Ticket> waiting, in_flight;
    std::deque<Parts> unsent;
  };

  static void check(Ticket& ticket);
  static bool mayFollow(const Line& line, const Ticket& ticket);
  bool advance(const std::string& client, Line& line, std::vector<Errand>& errands);
  void finish(Line& line, std::deque<Ticket>& queue);
  Parts replyTo(Ticket& ticket);

  Mailbox& mailbox_;
  Send send_;
  Status status_;
  std::unordered_map<std::string, Line> lines_;
  std::unordered_set<std::string> active_;  // the lines that advance() must look at
  bool has_more_ = false;                   // a line used up its turn
  size_t waiting_ = 0, waiting_bytes_ = 0;
};

}  // namespace flockd
