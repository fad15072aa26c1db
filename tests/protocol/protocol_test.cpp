#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>

#include "common/error.h"
#include "common/files.h"
#include "common/json.h"
#include "common/message.h"
#include "engine/control/command.h"
#include "engine/store/replay.h"
#include "protocol/flockctl/state.h"
#include "protocol/percentiles.h"
#include "protocol/recording.h"
#include "protocol/view/frame.h"

namespace flockd {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::string fixture(const char* name) {
  return readFile(std::filesystem::path(FLOCKD_FORMATS) / "1" / name, 1 << 20);
}

class Files : public testing::Test {
 protected:
  ~Files() override { std::filesystem::remove(path_); }

  const std::filesystem::path& holding(std::string_view bytes) const {
    std::filesystem::remove(path_);  // ext4 would wait for the disk on truncating it
    std::ofstream(path_, std::ios::binary) << bytes;
    return path_;
  }

 private:
  std::filesystem::path path_ = testing::TempDir() + "flockd-test-" + std::to_string(getpid());
};

TEST_F(Files, ARecordingOfFormat1Plays) {
  const Recording recording(holding(fixture("flight.flockrec")));
  ASSERT_EQ(recording.frameCount(), 5);
  EXPECT_FALSE(recording.cutShort());
  EXPECT_EQ(parseJson(recording.scenarioAt(4))["max_speed"], 4);
  EXPECT_EQ(ViewFrame(recording.frame(4)).tick, ViewFrame(recording.frame(0)).tick + 4);
  EXPECT_EQ(recording.indexAt(recording.timeOf(3) - std::chrono::microseconds(1)), 2);
}

TEST_F(Files, RecordingsOfPeopleAndDronesOfFormat1Play) {
  for (const auto& [name, count] :
       {std::pair("runs/people.flockrec", 24), {"runs/drones.flockrec", 16}}) {
    const Recording recording(holding(fixture(name)));
    ASSERT_EQ(recording.frameCount(), 4);
    EXPECT_EQ(ViewFrame(recording.frame(3)).count, count);
    EXPECT_EQ(parseJson(recording.scenarioAt(3))["count"], count);
  }
}

TEST_F(Files, ARecordingCutAnywherePlaysUpToTheCut) {
  const std::string whole = fixture("flight.flockrec");
  size_t frames = 0;
  for (size_t size = 0; size <= whole.size(); ++size) {
    try {
      const Recording recording(holding(whole.substr(0, size)));
      ASSERT_EQ(recording.frameCount(), recording.cutShort() ? frames : ++frames);
      EXPECT_EQ(ViewFrame(recording.frame(frames - 1)).count, 12);
    } catch (const InputError&) {
      ASSERT_EQ(frames, 0);
    }
  }
  EXPECT_EQ(frames, 5);
}

TEST_F(Files, ARecordingThatChangesGivesWhatItKeptAndNeverAnotherFrame) {
  const std::string whole = fixture("flight.flockrec");
  const auto& path = holding(whole);
  const Recording kept(path), last_on_disk(path, whole.size() - 1);
  const std::vector<uint8_t> last = kept.frame(4);
  EXPECT_EQ(last_on_disk.frame(4), last);
  for (const std::string& content : {std::string(whole.size(), 'x'), std::string()}) {
    std::ofstream(path, std::ios::binary) << content;
    EXPECT_EQ(kept.frame(4), last);
    EXPECT_EQ(last_on_disk.frame(3), kept.frame(3));
    EXPECT_THAT([&] { last_on_disk.frame(4); },
                ThrowsMessage<InputError>(HasSubstr("has changed")));
  }
}

TEST_F(Files, RecordingAnewLeavesTheOldFileToItsReader) {
  const auto& path = holding(fixture("flight.flockrec"));
  const Recording on_disk(path, 0);
  RecordingWriter writer(path);
  writer.addScenario("{}");
  EXPECT_EQ(Recording(path).frameCount(), 5);
  for (const char* frame : {"one", "two"}) writer.addFrame(frame, {});
  EXPECT_EQ(Recording(path).frameCount(), 2);
  EXPECT_EQ(ViewFrame(on_disk.frame(4)).count, 12);
}

TEST_F(Files, ARecordingOfANewerFormatIsRefusedAsThat) {
  std::string newer = fixture("flight.flockrec");
  ++newer[8];
  EXPECT_THAT([&] { Recording{holding(newer)}; },
              ThrowsMessage<InputError>(HasSubstr("newer flockd")));
}

TEST_F(Files, TheJournalKeepsBinaryPartsButNoRefusedCommand) {
  const auto& path = holding(startJournal(Json::object(), {}));
  const Json command = {{"cmd", "any"}, {"arrays", {Json::binary({0, 255}), Json::binary({})}}};
  JournalWriter writer(path);
  const auto refuse = [&]() -> RunPosition {
    const MappedFile at_a_crash(path);
    EXPECT_EQ(endOf({at_a_crash.bytes(), kJournalFormat}).offset(), writer.size());
    throw InputError("bad_value", "no");
  };
  EXPECT_THROW(writer.append({std::string(500, 'x')}, refuse), InputError);
  const std::vector<std::string> parts = encodeMessage(command);
  writer.append({parts.begin(), parts.end()}, [] { return RunPosition{.tick = 7}; });

  const MappedFile file(path);
  RecordReader journal(file.bytes(), kJournalFormat);
  firstEntry(journal);
  const JournalEntry entry(journal.next().value());
  EXPECT_EQ(entry.command(), command);
  EXPECT_EQ(entry.position.tick, 7);
  EXPECT_EQ(journal.offset(), file.bytes().size());
}

TEST(Snapshot, OneOfFormat1GivesItsAgents) {
  const std::string stored = fixture("early.snapshot");
  const std::vector<uint8_t> bytes(stored.begin(), stored.end());
  std::string csv;
  writeStateCsv(checkedSnapshot(bytes), [&](std::string_view piece) { csv += piece; });
  EXPECT_EQ(csv, fixture("early.csv"));
  EXPECT_THROW(checkedSnapshot(std::span(bytes).first(bytes.size() / 2)), InputError);
}

TEST(Percentiles, AreByNearestRank) {
  std::vector<double> values;
  for (int i = 0; i < 200; ++i) values.push_back(1 + i * 37 % 200);
  EXPECT_EQ(percentilesOf(values), Json({{"p50", 100}, {"p90", 180}, {"p99", 198}, {"max", 200}}));
}

TEST(Commands, WatchersCanNeitherChangeNorPaceTheRun) {
  for (const CommandSpec& spec : allCommands()) {
    const bool has_effect =
        spec.changes_world || spec.onlyPaces() || spec.scheduling == Scheduling::kSaving;
    EXPECT_NE(spec.open_to_watchers, has_effect) << spec.name;
  }
}

TEST(Commands, SchedulingFitsTheHandler) {
  for (const CommandSpec& spec : allCommands()) {
    EXPECT_EQ(spec.scheduling == Scheduling::kImmediate,
              std::holds_alternative<InfoHandler>(spec.handler))
        << spec.name;
  }
}

}  // namespace
}  // namespace flockd
