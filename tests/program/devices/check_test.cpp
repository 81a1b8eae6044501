// The check must notice every kind of wrong result, or the other tests prove nothing.
#include "devices/check.hpp"

#include "helpers/rig.hpp"

namespace clsort::test {
namespace {

HostData data(const Bits& keys, const Bits& values = {}) {
    return {array_of(keys, 4), array_of(values, 4)};
}

TEST(Check, ReferenceOrdersByValue) {
    EXPECT_EQ(elements_of(reference_sort({i32, 3}, data({5, 0xFFFFFFFF, 0})).keys), (Bits{0xFFFFFFFF, 0, 5}));
    EXPECT_EQ(elements_of(reference_sort({u32, 3}, data({5, 0xFFFFFFFF, 0})).keys), (Bits{0, 5, 0xFFFFFFFF}));
}

TEST(Check, NamesTheFirstDifference) {
    const HostData input = data({3, 0xFFFFFFFE, 2, 1});
    EXPECT_EQ(Checker({i32, 4}, input).find_fault(data({0xFFFFFFFE, 1, 2, 3})), std::nullopt);
    EXPECT_EQ(Checker({i32, 4}, input).find_fault(data({0xFFFFFFFE, 1, 3, 2})),
              "first difference at index 2: expected 2, found 3");
}

class BothChecks : public testing::TestWithParam<std::uint64_t> {};
INSTANTIATE_TEST_SUITE_P(ExactLimit, BothChecks, testing::Values(0, 100));

TEST_P(BothChecks, NoticeLostKeysAndDisorder) {
    const HostData input = data({3, 1, 2, 2});
    const Checker checker{{i32, 4}, input, GetParam()};
    EXPECT_FALSE(checker.find_fault(data({1, 2, 2, 3})));
    EXPECT_TRUE(checker.find_fault(data({1, 2, 3, 3})));
    EXPECT_TRUE(checker.find_fault(data({2, 1, 2, 3})));
}

TEST_P(BothChecks, NoticeUnstableOrMismatchedValues) {
    const HostData input = data({2, 1, 2}, {0, 1, 2});
    const Checker checker{{i32, 3, true, job::Sort{}, 4}, input, GetParam()};
    EXPECT_FALSE(checker.find_fault(data({2, 2, 1}, {0, 2, 1})));
    EXPECT_TRUE(checker.find_fault(data({2, 2, 1}, {2, 0, 1})));
    EXPECT_TRUE(checker.find_fault(data({2, 2, 1}, {0, 1, 2})));
}

TEST_P(BothChecks, NoticeBadIndicesAndMovedKeys) {
    const HostData input = data({2, 1, 2}, {9, 9, 9});
    const Checker checker{{i32, 3, false, job::Argsort{}, 4}, input, GetParam()};
    EXPECT_FALSE(checker.find_fault(data({2, 1, 2}, {1, 0, 2})));
    EXPECT_TRUE(checker.find_fault(data({2, 1, 2}, {1, 0, 0})));
    EXPECT_TRUE(checker.find_fault(data({2, 1, 2}, {1, 0, 3})));
    EXPECT_TRUE(checker.find_fault(data({1, 2, 2}, {1, 0, 2})));
}

}  // namespace
}  // namespace clsort::test
