// A message of the topic `state`, or of a viewers' topic.
#include "protocol/flockctl/state.h"
#include "tests/fuzz/support.h"

void flockd::fuzzOne(std::string_view input) {
  const std::vector<uint8_t> aligned(input.begin(), input.end());
  if (input.size() < 8 || !wire::SnapshotBufferHasIdentifier(aligned.data())) {
    return readViewFrame(aligned);
  }
  writeStateCsv(checkedSnapshot(aligned), [](std::string_view /*piece*/) {});
}
