#include "engine/server/request_router.h"

#include <fmt/core.h>

#include "common/error.h"
#include "common/message.h"
#include "engine/control/daemon_commands.h"
#include "engine/server/client_limits.h"
#include "engine/server/memory_reserve.h"

namespace flockd {
namespace {

// This limits how long one client can keep the others waiting.
constexpr size_t kMaxInFlightPerClient = 128;

constexpr size_t kSmallCommandBytes = 4096;

// The sender's routing id comes first. REQ adds an empty part, with a four-byte number before it if
// it correlates replies. A DEALER may add nothing.
size_t textPartOf(const Parts& message) {
  if (message.size() > 2 && message[1].empty()) return 2;
  if (message.size() > 3 && message[1].size() == 4 && message[2].empty()) return 3;
  return 1;
}

void requireAtMost(size_t found, size_t most, std::string_view what) {
  if (found <= most) return;
  throw InputError("limit", fmt::format("a command may have {} {}, not {}", most, what, found));
}

// An upper bound on the memory that parsing needs. Parsing must not run out of memory, because
// freeing the partial tree allocates too, and a destructor may not throw.
size_t bytesToParse(std::string_view json) {
  constexpr size_t kBytesPerMark = 64, kCopiesOfText = 4;
  const auto is_mark = [](char c) { return c == ',' || c == ':' || c == '[' || c == '{'; };
  return kBytesPerMark * std::ranges::count_if(json, is_mark) + kCopiesOfText * json.size();
}

// Empties a tree from its leaves up, which needs no memory.
void clearWithoutAllocating(Json& value) {
  if (!value.is_structured()) return;
  for (Json& member : value) clearWithoutAllocating(member);
  value.clear();
}

// A short part keeps ZeroMQ's whole receive buffer alive, which is 8 KiB and more.
void copyShortParts(Parts& message) {
  constexpr size_t kReceiveBufferBytes = 8192;
  for (zmq::message_t& part : message) {
    if (part.size() < kReceiveBufferBytes) part = zmq::message_t(part.to_string_view());
  }
}

}  // namespace

RequestRouter::RequestRouter(Mailbox& mailbox, Send send, Status status)
    : mailbox_(mailbox), send_(std::move(send)), status_(std::move(status)) {}

void RequestRouter::accept(Parts message, Sender sender) {
  const std::string client = message[0].to_string();
  ClientRequest request{
      .text_part = textPartOf(message), .bytes = sizeof request, .sender = sender};
  for (const zmq::message_t& part : message) request.bytes += sizeof part + part.size();
  request.message = std::move(message);

  ClientSession& session = sessions_[client];
  active_.insert(client);
  // A client's first small command is always accepted, so that other clients cannot block `pause`.
  const bool is_full =
      waiting_ >= kMaxWaiting || waiting_bytes_ + request.bytes > clientLimits().waiting_bytes;
  const bool is_first_and_small =
      session.waiting.empty() && session.in_flight.empty() && request.bytes < kSmallCommandBytes;
  if (session.waiting.size() >= kMaxWaitingPerClient || (is_full && !is_first_and_small)) {
    if (mustReadFirst(session, request)) return;
    check(request);  // for its id
    request.reply = errorReply("busy", "too many commands are waiting; read some replies first");
    Parts reply = replyTo(session, request);
    send_(reply);
    return;
  }
  if (!is_first_and_small) copyShortParts(request.message);
  session.waiting.push_back(std::move(request));
  ++waiting_;
  waiting_bytes_ += session.waiting.back().bytes;
}

void RequestRouter::check(ClientRequest& request) {
  request.checked = true;
  const auto parts = std::span(request.message).subspan(request.text_part);
  try {
    if (parts.size() > kMaxMessageParts) {  // not all of them were kept
      throw InputError("limit", fmt::format("a command may have {} parts", kMaxMessageParts));
    }
    requireAtMost(parts[0].size(), clientLimits().json_bytes, "bytes of JSON");
    requireAtMost(request.bytes, clientLimits().message_bytes, "bytes");
    if (request.bytes > kSmallCommandBytes) probeMemory(bytesToParse(parts[0].to_string_view()));
    request.command = decodeMessage(viewsOf(parts));
    if (request.command.contains("id")) {
      request.id = std::move(request.command["id"]);
      request.command.erase("id");
    }
    if (!request.sender.in_control) requireOpenToWatchers(request.command);
    request.spec = &checkCommand(allCommands(), request.command);
  } catch (const std::exception&) {
    request.reply = errorReply(std::current_exception());
  }
}

// The stepping thread takes commands in order, but it answers `step` and `save` later, and lets an
// urgent command interrupt `metrics`. To keep replies in order, only a command of the same kind may
// follow `step` or `metrics`, and none may follow `save`.
bool RequestRouter::mayFollow(const ClientSession& session, const ClientRequest& request) {
  if (session.in_flight.empty()) return true;
  // A reply is counted as unread only once it exists, so one large reply is made at a time.
  if (session.awaits_large_reply && request.mayHaveLargeReply()) return false;
  const Scheduling last = session.in_flight.back().scheduling();
  if (last == Scheduling::kStepping || last == Scheduling::kMeasuring)
    return request.scheduling() == last;
  return last != Scheduling::kSaving;
}

const UnreadBytes& RequestRouter::unreadBytesOfRole(const ClientRequest& request) const {
  return request.sender.in_control ? unread_by_controllers_ : unread_by_watchers_;
}

bool RequestRouter::mustReadFirst(const ClientSession& session,
                                  const ClientRequest& request) const {
  const size_t unread = *session.unread_bytes;
  return unread >= clientLimits().unread_bytes_per_client ||
         (unread > 0 && *unreadBytesOfRole(request) >= clientLimits().unread_bytes);
}

// Idle sessions are removed periodically, since ZeroMQ does not report when a last reply has left.
void RequestRouter::removeIdleSessions() {
  const Mailbox::Clock::time_point now = Mailbox::Clock::now();
  if (now < cleanup_due_) return;
  cleanup_due_ = now + std::chrono::seconds(1);
  std::erase_if(sessions_, [&](const auto& entry) {
    return entry.second.isIdle() && !active_.contains(entry.first);
  });
}

void RequestRouter::advance() {
  for (QueuedReply& answer : mailbox_.collect()) {
    const auto found = sessions_.find(answer.client);
    if (found == sessions_.end()) continue;  // the daemon queued this command itself
    ClientSession& session = found->second;
    if (!answer.reply.is_null()) session.in_flight.front().reply = std::move(answer.reply);
    if (session.in_flight.front().mayHaveLargeReply()) session.awaits_large_reply = false;
    finish(session, session.in_flight);
    active_.insert(answer.client);
  }
  std::vector<QueuedCommand> batch;
  has_more_ = false;
  std::erase_if(active_, [&](const std::string& client) {
    return advance(client, sessions_.at(client), batch);
  });
  mailbox_.post(std::move(batch));
  removeIdleSessions();
}

// Returns true if the session can do nothing until a reply or a new request arrives.
bool RequestRouter::advance(const std::string& client, ClientSession& session,
                            std::vector<QueuedCommand>& batch) {
  for (size_t turn = 0; turn < kMaxInFlightPerClient; ++turn) {
    for (; !session.unsent.empty(); session.unsent.pop_front()) {
      if (!send_(session.unsent.front())) return false;
    }
    if (session.waiting.empty() || session.in_flight.size() == kMaxInFlightPerClient) return true;
    ClientRequest& request = session.waiting.front();
    if (mustReadFirst(session, request)) return false;
    if (!request.checked) check(request);
    if (!mayFollow(session, request)) return true;
    if (request.scheduling() == Scheduling::kImmediate && session.in_flight.empty()) {
      finish(session, session.waiting);
      continue;
    }
    ClientRequest& sent = session.in_flight.emplace_back(std::move(request));
    session.waiting.pop_front();
    batch.push_back({client, sent.spec, std::move(sent.command)});
    if (sent.mayHaveLargeReply()) {
      batch.back().unread_bytes = unreadBytesOfRole(sent);
      session.awaits_large_reply = true;
    }
  }
  has_more_ = true;
  return false;
}

void RequestRouter::finish(ClientSession& session, std::deque<ClientRequest>& queue) {
  ClientRequest request = std::move(queue.front());
  queue.pop_front();
  --waiting_;
  waiting_bytes_ -= request.bytes;
  session.unsent.push_back(replyTo(session, request));
}

Parts RequestRouter::replyTo(const ClientSession& session, ClientRequest& request) {
  Parts body;
  try {
    if (request.reply.is_null()) answerImmediately(request);
    body = encodeReply(session, request);
  } catch (const std::bad_alloc&) {
    const bool is_done = request.reply.is_object() && request.reply.value("ok", false) &&
                         request.spec->changes_world;
    // The id is kept only if it is small, since it may be what did not fit into memory.
    if (request.reply.contains("id") && request.bytes < kSmallCommandBytes) {
      request.id = request.reply["id"];
    }
    clearWithoutAllocating(request.reply);
    request.reply = errorReply("limit", fmt::format("{}there is not enough memory for the reply",
                                                    is_done ? "done, but " : ""));
    body = encodeReply(session, request);
  }
  clearWithoutAllocating(request.reply);
  Parts reply = std::move(request.message);
  reply.resize(request.text_part);
  std::ranges::move(body, std::back_inserter(reply));
  return reply;
}

void RequestRouter::answerImmediately(ClientRequest& request) const {
  const Json status = status_(request.sender);
  request.reply = std::get<InfoHandler>(request.spec->handler)({status, description});
  request.reply["ok"] = true;
}

Parts RequestRouter::encodeReply(const ClientSession& session, ClientRequest& request) const {
  if (request.id) request.reply["id"] = *std::exchange(request.id, std::nullopt);
  auto binaries = detachBinaries(request.reply);
  Parts parts;
  const auto add = [&](auto bytes) {
    const size_t size = bytes.size();
    parts.push_back(
        countedPart(std::move(bytes), size, session.unread_bytes, unreadBytesOfRole(request)));
  };
  add(toText(request.reply));
  for (auto& bytes : binaries) add(std::move(bytes));
  return parts;
}

std::chrono::milliseconds RequestRouter::pollTimeout() const {
  return std::chrono::milliseconds(has_more_ ? 0 : active_.empty() ? 1000 : 2);
}

void RequestRouter::close() {
  advance();
  for (auto& [client, session] : sessions_) {
    for (std::deque<ClientRequest>* queue : {&session.in_flight, &session.waiting}) {
      while (!queue->empty() && session.unsent.size() < kMaxInFlightPerClient * 8) {
        if (!queue->front().checked) check(queue->front());
        queue->front().reply = errorReply("interrupted", "the daemon is shutting down");
        finish(session, *queue);
      }
    }
    for (Parts& reply : session.unsent) send_(reply);
  }
}

}  // namespace flockd
