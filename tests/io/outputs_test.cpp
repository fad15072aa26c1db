#include <fcntl.h>
#include <gmock/gmock.h>

#include <csignal>

#include "common/error.h"
#include "common/files.h"
#include "common/system.h"

namespace flockd {
namespace {

namespace fs = std::filesystem;

class Outputs : public testing::Test {
 protected:
  Outputs() { fs::create_directories(folder_); }
  ~Outputs() override { fs::remove_all(folder_); }

  fs::path file(const std::string& name, const std::string& content) {
    writeFile(folder_ / name, content);
    return folder_ / name;
  }

  static std::string refusal(const std::vector<Output>& outputs,
                             const std::vector<fs::path>& inputs = {}) {
    try {
      checkOutputs(outputs, inputs);
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  }

  const fs::path folder_ = testing::TempDir() + "flockd-outputs-" + std::to_string(getpid());
};

using testing::HasSubstr;

TEST_F(Outputs, NoneReplacesAnInputOrAnotherUnderAnyName) {
  const fs::path input = file("in.csv", "x,y");
  fs::create_symlink("in.csv", folder_ / "soft");
  fs::create_hard_link(input, folder_ / "hard");
  for (const char* name : {"./in.csv", "soft", "hard"}) {
    EXPECT_THAT(refusal({{folder_ / name}}, {input}), HasSubstr("as an input"));
  }
  EXPECT_THAT(refusal({{folder_ / "new"}, {folder_ / "./new"}}), HasSubstr("named twice"));
  EXPECT_EQ(refusal({{input}, {""}, {"/dev/null"}, {"/dev/null"}}, {"", "/dev/stdin"}), "");
}

TEST_F(Outputs, AStoredFileGivesWayOnlyToItsOwnKind) {
  const fs::path save = file("kept.csv", "FLOCKCKP....");
  EXPECT_THAT(refusal({{save}}), HasSubstr("is a save"));
  EXPECT_THAT(refusal({{save, "FLOCKREC"}}), HasSubstr("is a save"));
  EXPECT_EQ(refusal({{save, "FLOCKCKP"}}), "");
}

TEST_F(Outputs, ARunFolderKeepsItsOwnFilesAndTakesOthers) {
  for (const char* name : {"journal", "scenario.json", "a.save", "000000000000009.checkpoint"}) {
    EXPECT_THAT(refusal({{file(name, "damaged"), "FLOCKCKP"}}), HasSubstr("run folder"));
  }
  EXPECT_EQ(refusal({{file("notes.csv", "old")}, {folder_ / "new.save", "FLOCKCKP"}}), "");
}

TEST_F(Outputs, ADescriptorIsWrittenFromWhereItStands) {
  const fs::path all = file("all.csv", "first\n");
  const Descriptor appending(open(all.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  writeFile("/dev/fd/" + std::to_string(appending.number()), "second\n");
  EXPECT_EQ(readFile(all, 100), "first\nsecond\n");
}

TEST_F(Outputs, ASignalThatEndsTheProcessLeavesNoTempFile) {
  for (const int signal : {SIGHUP, SIGINT, SIGTERM, SIGPIPE, SIGUSR1, SIGALRM}) {
    const auto write_until_signal = [&] {
      std::ignore = std::signal(signal, SIG_DFL);
      const AtomicFile first(folder_ / "first"), second(folder_ / "second");
      std::ignore = std::raise(signal);
    };
    EXPECT_EXIT(write_until_signal(), testing::KilledBySignal(signal), "");
    EXPECT_TRUE(fs::is_empty(folder_)) << signal;
  }
}

TEST_F(Outputs, AnIgnoredSignalStaysIgnored) {
  const auto before = std::signal(SIGHUP, SIG_IGN);  // as under nohup
  AtomicFile output(folder_ / "file");
  std::ignore = std::raise(SIGHUP);
  output.commit();
  std::ignore = std::signal(SIGHUP, before);
  EXPECT_TRUE(fs::exists(folder_ / "file"));
}

}  // namespace
}  // namespace flockd
