// A checkpoint or save, as it is and with good checksums.
#include "common/json.h"
#include "engine/store/checkpoint_file.h"
#include "engine/store/replay.h"
#include "tests/fuzz/support.h"

void flockd::fuzzOne(std::string_view input) {
  endOf(RecordReader(input, kCheckpointFormat));
  CheckpointFile file = decodeCheckpoint(resealed(input));
  if (!isSmall(parseJson(file.state.run))) return;
  Run run(std::move(file.state));
  exercise(run);
}
