#include "tests/fuzz/support.h"

#include <sys/mman.h>
#include <unistd.h>

#include <fstream>

#include "common/json.h"
#include "common/records.h"
#include "protocol/view/frame.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  flockd::withThreads(1, [&] {
    try {
      flockd::fuzzOne({reinterpret_cast<const char*>(data), size});
    } catch (const flockd::InputError&) {
      return;  // a refusal is a right answer
    }
  });
  return 0;
}

namespace flockd {

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (size_t start = 0; start <= text.size(); start += pieces.back().size() + 1) {
    pieces.push_back(text.substr(start, text.find(separator, start) - start));
  }
  return pieces;
}

std::filesystem::path fileHolding(std::string_view bytes) {
  static const std::string kPath = "/proc/self/fd/" + std::to_string(memfd_create("input", 0));
  std::ofstream(kPath, std::ios::binary) << bytes;
  return kPath;
}

std::string resealed(std::string_view file) {
  std::string sealed(takeBytes(file, fileHeader({"ANY KIND", 1}).size()));
  while (file.size() >= kRecordHeaderBytes) {
    std::string_view header = takeBytes(file, kRecordHeaderBytes);
    const auto payload = takeBytes(file, std::min(takeValue<uint64_t>(header), file.size()));
    sealed.append(recordHeader(payload)).append(payload);
  }
  return sealed.append(file);
}

bool isSmall(const Json& request) {
  if (!request.is_structured()) return true;
  for (const auto& member : request.items()) {
    const bool is_amount = member.key().ends_with("count") || member.key().ends_with("rate");
    if (is_amount && member.value().is_number() && member.value() > kMostFuzzedAgents) return false;
    if (!isSmall(member.value())) return false;
  }
  return true;
}

void exercise(Run& run) {
  try {
    for (int i = 0; i < 2; ++i) {
      if (run.world().count() > kMostFuzzedAgents) return;
      run.step();
    }
    run.apply({{"cmd", "get"}});
    run.apply({{"cmd", "metrics"}});
    if (Run(run.checkpoint()).stateHash() == run.stateHash()) return;
  } catch (const InputError& error) {
    throw std::logic_error(std::string("an accepted run was refused later: ") + error.what());
  }
  throw std::logic_error("a checkpoint did not give its run back");
}

void readViewFrame(std::span<const uint8_t> bytes) {
  const ViewFrame frame(bytes);
  [[maybe_unused]] volatile double sink = 0;
  for (const ViewGroup& group : frame.groups) {
    for (size_t i = 0; i < group.size(); ++i) {
      sink = length(frame.position(group, i)) + length(group.velocity(i)) +
             (group.id.empty() ? 0 : group.id[i]) + (group.energy.empty() ? 0 : group.energy[i]);
    }
  }
}

}  // namespace flockd
