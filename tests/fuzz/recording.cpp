// A recording, as it is and with good checksums.
#include "protocol/recording.h"

#include "tests/fuzz/support.h"

void flockd::fuzzOne(std::string_view input) {
  for (const std::string& file : {resealed(input), std::string(input)}) {
    const Recording recording(fileHolding(file));
    for (size_t i = 0; i < recording.frameCount(); ++i) {
      if (recording.indexAt(recording.timeOf(i)) < i) throw std::logic_error("a seek fell short");
      recording.scenarioAt(i);
      readViewFrame(recording.frame(i));
    }
  }
}
