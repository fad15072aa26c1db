#include "engine/lab/parallel/ranks.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>
#include <thread>

#include "common/error.h"
#include "common/system.h"

#ifdef FLOCKD_HAS_MPI
#include <mpi.h>
#endif

namespace flockd {

bool startedByLauncher() {
  return std::getenv("OMPI_COMM_WORLD_SIZE") != nullptr || std::getenv("PMIX_RANK") != nullptr ||
         std::getenv("PMI_RANK") != nullptr;
}

bool copiesFirstRank(std::span<char* const> arguments) {
  const std::string rank = environment("OMPI_COMM_WORLD_RANK");
  return !rank.empty() && rank != "0" && environment("OMPI_NUM_APP_CTX") == "1" &&
         environment("OMPI_ARGV").ends_with(fmt::to_string(fmt::join(arguments, " ")));
}

const Ranks& Ranks::ofThisJob() {
  static const Ranks kRanks;
  return kRanks;
}

#ifdef FLOCKD_HAS_MPI

Ranks::Ranks() : launched_(startedByLauncher()) {
  if (!launched_) return;
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &count_);
}

Ranks::~Ranks() {
  if (!launched_) return;
  for (int rank = 1; leads() && rank < count_; ++rank) send({rank, Kind::kStop});
  MPI_Finalize();
}

void Ranks::send(const Message& message) const {
  MPI_Send(message.text.data(), static_cast<int>(message.text.size()), MPI_CHAR, message.rank,
           static_cast<int>(message.kind), MPI_COMM_WORLD);
}

std::optional<Ranks::Message> Ranks::poll() const {
  int arrived = 0, size = 0;
  MPI_Status status;
  MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &arrived, &status);
  if (arrived == 0) {
    std::this_thread::sleep_for(std::chrono::microseconds(100));
    return std::nullopt;
  }
  MPI_Get_count(&status, MPI_CHAR, &size);
  Message message{status.MPI_SOURCE, static_cast<Kind>(status.MPI_TAG), std::string(size, 0)};
  MPI_Recv(message.text.data(), size, MPI_CHAR, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD,
           MPI_STATUS_IGNORE);
  return message;
}

#else

Ranks::Ranks() : launched_(startedByLauncher()) {
  if (!launched_) return;
  throw InputError("usage", "built without MPI; install libopenmpi-dev and build again");
}

Ranks::~Ranks() = default;
void Ranks::send(const Message& /*message*/) const {}
std::optional<Ranks::Message> Ranks::poll() const { return std::nullopt; }

#endif

}  // namespace flockd
