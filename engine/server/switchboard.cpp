#include "engine/server/switchboard.h"

#include <fmt/core.h>

#include "common/error.h"
#include "common/message.h"
#include "engine/control/daemon_commands.h"
#include "engine/server/client_limits.h"
#include "engine/server/memory_reserve.h"

namespace flockd {
namespace {

// Bounds how long one client can keep the others waiting.
constexpr size_t kMaxInFlightPerClient = 128;

constexpr size_t kSmallCommandBytes = 4096;

// The sender's name comes first. REQ adds an empty part, with a four-byte number before it if it
// correlates replies; a DEALER may add nothing.
size_t textPartOf(const Parts& message) {
  if (message.size() > 2 && message[1].empty()) return 2;
  if (message.size() > 3 && message[1].size() == 4 && message[2].empty()) return 3;
  return 1;
}

void requireAtMost(size_t found, size_t most, std::string_view what) {
  if (found <= most) return;
  throw InputError("limit", fmt::format("a command may have {} {}, not {}", most, what, found));
}

// Running out half way must be ruled out: freeing a JSON tree allocates, and may not throw.
size_t bytesToParse(std::string_view json) {
  constexpr size_t kBytesPerMark = 64, kCopiesOfText = 4;
  const auto is_mark = [](char c) { return c == ',' || c == ':' || c == '[' || c == '{'; };
  return kBytesPerMark * std::ranges::count_if(json, is_mark) + kCopiesOfText * json.size();
}

// Empties a tree from its leaves up, which needs no memory.
void dismantle(Json& value) {
  if (!value.is_structured()) return;
  for (Json& member : value) dismantle(member);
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

Switchboard::Switchboard(Mailbox& mailbox, Send send, Status status)
    : mailbox_(mailbox), send_(std::move(send)), status_(std::move(status)) {}

void Switchboard::accept(Parts message, Sender sender) {
  const std::string client = message[0].to_string();
  Ticket ticket{.text_part = textPartOf(message), .bytes = sizeof ticket, .sender = sender};
  for (const zmq::message_t& part : message) ticket.bytes += sizeof part + part.size();
  ticket.message = std::move(message);

  Line& line = lines_[client];
  active_.insert(client);
  // A client's first small command always gets in, so that nobody can lock `pause` out.
  const bool crowded =
      waiting_ >= kMaxWaiting || waiting_bytes_ + ticket.bytes > clientLimits().waiting_bytes;
  const bool modest =
      line.waiting.empty() && line.in_flight.empty() && ticket.bytes < kSmallCommandBytes;
  if (line.waiting.size() >= kMaxWaitingPerClient || (crowded && !modest)) {
    if (mustReadFirst(line, ticket)) return;
    check(ticket);  // for its id
    ticket.reply = refusal("busy", "too many commands are waiting; read some replies first");
    Parts reply = replyTo(line, ticket);
    send_(reply);
    return;
  }
  if (!modest) copyShortParts(ticket.message);
  line.waiting.push_back(std::move(ticket));
  ++waiting_;
  waiting_bytes_ += line.waiting.back().bytes;
}

void Switchboard::check(Ticket& ticket) {
  ticket.checked = true;
  const auto parts = std::span(ticket.message).subspan(ticket.text_part);
  try {
    if (parts.size() > kMaxMessageParts) {  // not all of them were kept
      throw InputError("limit", fmt::format("a command may have {} parts", kMaxMessageParts));
    }
    requireAtMost(parts[0].size(), clientLimits().json_bytes, "bytes of JSON");
    requireAtMost(ticket.bytes, clientLimits().message_bytes, "bytes");
    if (ticket.bytes > kSmallCommandBytes) probeMemory(bytesToParse(parts[0].to_string_view()));
    ticket.command = decodeMessage(viewsOf(parts));
    if (ticket.command.contains("id")) {
      ticket.id = std::move(ticket.command["id"]);
      ticket.command.erase("id");
    }
    if (!ticket.sender.in_control) requireOpenToWatchers(ticket.command);
    ticket.spec = &checkCommand(allCommands(), ticket.command);
  } catch (const std::exception&) {
    ticket.reply = refusal(std::current_exception());
  }
}

// The stepping thread takes errands in order, but answers steps and saves later, and lets an
// urgent command cut a measurement short. So only their like may follow those.
bool Switchboard::mayFollow(const Line& line, const Ticket& ticket) {
  if (line.in_flight.empty()) return true;
  // A reply counts as unread only once it is made.
  if (line.awaits_large_reply && ticket.mayHaveLargeReply()) return false;
  const Scheduling last = line.in_flight.back().scheduling();
  if (last == Scheduling::kStepping || last == Scheduling::kMeasuring)
    return ticket.scheduling() == last;
  return last != Scheduling::kSaving;
}

const UnreadBytes& Switchboard::unreadOfAllLike(const Ticket& ticket) const {
  return ticket.sender.in_control ? unread_by_controllers_ : unread_by_watchers_;
}

bool Switchboard::mustReadFirst(const Line& line, const Ticket& ticket) const {
  const size_t unread = *line.unread_bytes;
  return unread >= clientLimits().unread_bytes_per_client ||
         (unread > 0 && *unreadOfAllLike(ticket) >= clientLimits().unread_bytes);
}

// A line outlives its commands, since nothing announces that its last reply has left.
void Switchboard::forgetIdleLines() {
  const Mailbox::Clock::time_point now = Mailbox::Clock::now();
  if (now < forget_at_) return;
  forget_at_ = now + std::chrono::seconds(1);
  std::erase_if(lines_, [&](const auto& entry) {
    return entry.second.isIdle() && !active_.contains(entry.first);
  });
}

void Switchboard::advance() {
  for (Answer& answer : mailbox_.collect()) {
    const auto found = lines_.find(answer.client);
    if (found == lines_.end()) continue;  // the daemon's own errand
    Line& line = found->second;
    if (!answer.reply.is_null()) line.in_flight.front().reply = std::move(answer.reply);
    if (line.in_flight.front().mayHaveLargeReply()) line.awaits_large_reply = false;
    finish(line, line.in_flight);
    active_.insert(answer.client);
  }
  std::vector<Errand> errands;
  has_more_ = false;
  std::erase_if(active_, [&](const std::string& client) {
    return advance(client, lines_.at(client), errands);
  });
  mailbox_.post(std::move(errands));
  forgetIdleLines();
}

// Returns whether the line now waits only for the stepping thread or for its client to ask more.
bool Switchboard::advance(const std::string& client, Line& line, std::vector<Errand>& errands) {
  for (size_t turn = 0; turn < kMaxInFlightPerClient; ++turn) {
    for (; !line.unsent.empty(); line.unsent.pop_front()) {
      if (!send_(line.unsent.front())) return false;
    }
    if (line.waiting.empty() || line.in_flight.size() == kMaxInFlightPerClient) return true;
    Ticket& ticket = line.waiting.front();
    if (mustReadFirst(line, ticket)) return false;
    if (!ticket.checked) check(ticket);
    if (!mayFollow(line, ticket)) return true;
    if (ticket.scheduling() == Scheduling::kImmediate && line.in_flight.empty()) {
      finish(line, line.waiting);
      continue;
    }
    Ticket& sent = line.in_flight.emplace_back(std::move(ticket));
    line.waiting.pop_front();
    errands.push_back({client, sent.spec, std::move(sent.command)});
    if (sent.mayHaveLargeReply()) {
      errands.back().unread_bytes = unreadOfAllLike(sent);
      line.awaits_large_reply = true;
    }
  }
  has_more_ = true;
  return false;
}

void Switchboard::finish(Line& line, std::deque<Ticket>& queue) {
  Ticket ticket = std::move(queue.front());
  queue.pop_front();
  --waiting_;
  waiting_bytes_ -= ticket.bytes;
  line.unsent.push_back(replyTo(line, ticket));
}

Parts Switchboard::replyTo(const Line& line, Ticket& ticket) {
  Parts body;
  try {
    if (ticket.reply.is_null()) answerAtOnce(ticket);
    body = encodeReply(line, ticket);
  } catch (const std::bad_alloc&) {
    const bool is_done =
        ticket.reply.is_object() && ticket.reply.value("ok", false) && ticket.spec->changes_world;
    // A large id may be what did not fit.
    if (ticket.reply.contains("id") && ticket.bytes < kSmallCommandBytes) {
      ticket.id = ticket.reply["id"];
    }
    dismantle(ticket.reply);
    ticket.reply = refusal("limit", fmt::format("{}there is not enough memory for the reply",
                                                is_done ? "done, but " : ""));
    body = encodeReply(line, ticket);
  }
  dismantle(ticket.reply);
  Parts reply = std::move(ticket.message);
  reply.resize(ticket.text_part);
  std::ranges::move(body, std::back_inserter(reply));
  return reply;
}

void Switchboard::answerAtOnce(Ticket& ticket) const {
  const Json status = status_(ticket.sender);
  ticket.reply = std::get<InfoHandler>(ticket.spec->handler)({status, description});
  ticket.reply["ok"] = true;
}

Parts Switchboard::encodeReply(const Line& line, Ticket& ticket) const {
  if (ticket.id) ticket.reply["id"] = *std::exchange(ticket.id, std::nullopt);
  auto binaries = detachBinaries(ticket.reply);
  Parts parts;
  const auto add = [&](auto bytes) {
    const size_t size = bytes.size();
    parts.push_back(
        countedPart(std::move(bytes), size, line.unread_bytes, unreadOfAllLike(ticket)));
  };
  add(toText(ticket.reply));
  for (auto& bytes : binaries) add(std::move(bytes));
  return parts;
}

std::chrono::milliseconds Switchboard::patience() const {
  return std::chrono::milliseconds(has_more_ ? 0 : active_.empty() ? 1000 : 2);
}

void Switchboard::close() {
  advance();
  for (auto& [client, line] : lines_) {
    for (std::deque<Ticket>* queue : {&line.in_flight, &line.waiting}) {
      while (!queue->empty() && line.unsent.size() < kMaxInFlightPerClient * 8) {
        if (!queue->front().checked) check(queue->front());
        queue->front().reply = refusal("interrupted", "the daemon is shutting down");
        finish(line, *queue);
      }
    }
    for (Parts& reply : line.unsent) send_(reply);
  }
}

}  // namespace flockd
