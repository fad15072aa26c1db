#include <gmock/gmock.h>
#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <set>

#include "common/error.h"
#include "common/exact_math.h"
#include "common/files.h"
#include "common/json.h"
#include "common/random.h"

namespace flockd {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(ExactMath, AgreesWithTheCLibrary) {
  Random random(1, 0, 0, 0);
  for (int i = 0; i < 10000; ++i) {
    const double x = random.uniform(-50, 50);
    const double y = random.uniform(-50, 50);
    ASSERT_NEAR(exact::sin(x), std::sin(x), 1e-12) << x;
    ASSERT_NEAR(exact::cos(x), std::cos(x), 1e-12) << x;
    ASSERT_NEAR(exact::atan2(y, x), std::atan2(y, x), 1e-12) << y << ' ' << x;
    ASSERT_NEAR(exact::exp(x) / std::exp(x), 1, 1e-12) << x;
    ASSERT_NEAR(exact::log(std::exp(x)), x, 1e-12) << x;
  }
}

TEST(Random, EachKeyGivesAnotherStream) {
  std::set<uint32_t> firsts;
  for (Random random : {Random(1, 1, 1, 1), Random(2, 1, 1, 1), Random(1, 2, 1, 1),
                        Random(1, 1, 2, 1), Random(1, 1, 1, 2), Random(1 + (1ULL << 32), 1, 1, 1),
                        Random(1, 1, 1 + (1ULL << 32), 1), Random(1, 1, 1, 1)}) {
    firsts.insert(random.bits());
  }
  EXPECT_EQ(firsts.size(), 7U);
}

TEST(Random, NormalHasMeanZeroAndDeviationOne) {
  constexpr int kDraws = 100000;
  Random random(1, 0, 0, 0);
  double sum = 0, squares = 0;
  for (int i = 0; i < kDraws; ++i) {
    const double x = random.normal();
    sum += x;
    squares += x * x;
  }
  EXPECT_NEAR(sum / kDraws, 0, 0.01);
  EXPECT_NEAR(squares / kDraws, 1, 0.02);
}

TEST(UnknownName, SuggestsANearNameAndOtherwiseListsAll) {
  const std::vector<std::string> known = {"count", "weights.cohesion"};
  EXPECT_THAT(unknownName("key", "cohesoin", known).what(),
              HasSubstr("did you mean 'weights.cohesion'?"));
  EXPECT_THAT(unknownName("key", "xylophone", known).what(), HasSubstr("count, weights.cohesion"));
  EXPECT_EQ(unknownName("key", "x", {}).code(), "unknown_key");
}

TEST(Excerpt, NeverCutsACharacterInTwo) {
  const std::string start(79, 'a');
  EXPECT_EQ(excerpt(start + "éé"), start + "...");
}

TEST(ExitStatus, TellsBadInputFromFailure) {
  EXPECT_EQ(exitStatusOf("test", []() -> int { throw InputError("usage", "bad input"); }), 2);
  EXPECT_EQ(exitStatusOf("test", []() -> int { throw std::runtime_error("failure"); }), 1);
}

TEST(Json, RefusesWhatWouldLoseAValueOrOverflowTheStack) {
  EXPECT_THAT([] { parseJson(R"({"a": 1, "a": 2})"); },
              ThrowsMessage<InputError>(HasSubstr("'a' is given twice")));
  EXPECT_THAT([] { parseJson(std::string(100000, '[')); },
              ThrowsMessage<InputError>(HasSubstr("nest")));
  EXPECT_EQ(toText(parseJson(R"({"a": {"a": 1}} // note)")), R"({"a":{"a":1}})");
}

TEST(Json, AnAssignmentIsJsonWhereItCanBeAndOtherwiseText) {
  EXPECT_EQ(toText(parseAssignment("world=[1,2]").second), "[1,2]");
  EXPECT_EQ(toText(parseAssignment("name=a=b").second), R"("a=b")");
  EXPECT_THROW(parseAssignment("world=[1,"), InputError);
  EXPECT_THROW(parseAssignment("world"), InputError);
}

class Files : public testing::Test {
 protected:
  Files() { fs::create_directories(folder_); }
  ~Files() override { fs::remove_all(folder_); }

  const fs::path folder_ = fs::temp_directory_path() / ("flockd-files-" + std::to_string(getpid()));
  const fs::path path_ = folder_ / "file";
};

TEST_F(Files, AnUncommittedWriteLeavesTheOldFileAndNoTempFile) {
  writeFile(path_, "old");
  AtomicFile(path_).write("new");
  EXPECT_EQ(readFile(path_, 100), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder_), {}), 1);
}

TEST_F(Files, WritingThroughALinkKeepsTheLink) {
  writeFile(path_, "old");
  fs::create_symlink(path_, folder_ / "link");
  writeFile(folder_ / "link", "new");
  EXPECT_TRUE(fs::is_symlink(folder_ / "link"));
  EXPECT_EQ(readFile(path_, 100), "new");
}

TEST_F(Files, ReadingRefusesAMissingFileAFolderAndTooMuch) {
  EXPECT_THROW(readFile(path_, 100), InputError);
  EXPECT_THROW(readFile(folder_, 100), InputError);
  EXPECT_THAT([] { readFile("/dev/zero", 100); },
              ThrowsMessage<InputError>(HasSubstr("100 bytes")));
}

}  // namespace
}  // namespace flockd
