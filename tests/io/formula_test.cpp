#include "common/formula.h"

#include <gmock/gmock.h>

#include "common/error.h"
#include "common/exact_math.h"

namespace flockd {
namespace {

TEST(Formula, ACopyEvaluatesOnItsOwn) {
  auto original = std::make_unique<Formula>("a.b^2 + (x >= 1 && x != 3)",
                                            std::vector<std::string>{"x", "not, used", "a.b"});
  Formula copy = *original;
  original.reset();
  EXPECT_EQ(copy.evaluate(std::vector<double>{1, 0, 3}), 10);
  EXPECT_THAT(copy.used(), testing::UnorderedElementsAre(0, 2));
}

TEST(Formula, CanKeepTheSameBitsEverywhere) {
  EXPECT_EQ(Formula("sin(x)", {"x"}, Formula::Math::kSameBits).evaluate(std::vector{0.7}),
            exact::sin(0.7));
}

TEST(Formula, MistakesAreNamed) {
  for (const auto& [text, message] :
       std::vector<std::pair<std::string, std::string>>{{"clustres > 1", "did you mean 'clusters'"},
                                                        {"clusters = 1", "write =="},
                                                        {"clusters > 1,5", "comma"},
                                                        {"(clusters", "parenthesis"},
                                                        {"", "empty"},
                                                        {std::string(100'000, '('), "too long"}}) {
    const auto compile = [source = text] { Formula(source, {"clusters"}); };
    EXPECT_THAT(compile, testing::ThrowsMessage<InputError>(testing::HasSubstr(message)));
  }
}

}  // namespace
}  // namespace flockd
