#pragma once

#include <optional>
#include <span>
#include <string>

namespace flockd {

// The processes that mpirun started. Without mpirun there is one, and MPI is never touched.
// Only the thread that made this may use it.
class Ranks {
 public:
  enum class Kind { kTask, kResult, kBadInput, kFailure, kStop };

  struct Message {
    int rank = 0;  // the other end
    Kind kind = Kind::kStop;
    std::string text;
  };

  // MPI is finalised as the program ends, so that the report is printed before any rank waits for
  // the others.
  static const Ranks& ofThisJob();

  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  ~Ranks();

  int count() const { return count_; }
  bool leads() const { return rank_ == 0; }

  void send(const Message& message) const;

  // Sleeps a moment if nothing has come. MPI's own waiting would keep a core busy.
  std::optional<Message> poll() const;

 private:
  Ranks();

  bool launched_ = false;
  int rank_ = 0, count_ = 1;
};

// Whether mpirun, or a program like it, started this process.
bool startedByLauncher();

// Whether this is a later rank that mpirun started with the same arguments as the first. Ranks that
// a script gives different arguments each do their own work.
bool copiesFirstRank(std::span<char* const> arguments);

}  // namespace flockd
