// The steps around a sort, through the C++ wrapper, with results that are worked out by hand.
#include <cmath>
#include <limits>

#include "library/api/fixture.hpp"

namespace library_test {
namespace {

using Ints = std::vector<int>;

/// Each test runs on the host's cores, and on the device.
class Steps : public testing::TestWithParam<bool> {
protected:
    void run(const clsort::Job& job, const clsort::Options& options = {}) {
        sorter_.use_algorithm(GetParam() ? "auto" : "host");
        sorter_.sort(job, options);
    }

    clsort::Sorter sorter_{clsort::Device{"", "all", ""}};
};

INSTANTIATE_TEST_SUITE_P(OnDevice, Steps, testing::Bool());

TEST_P(Steps, BoundsInEitherDirection) {
    const Ints queries{7, 0, 4, 9};
    Ints places(4);
    run(clsort::lower_bounds(Ints{1, 4, 4, 7}, queries, places));
    EXPECT_EQ(places, (Ints{3, 0, 1, 4}));
    run(clsort::upper_bounds(Ints{1, 4, 4, 7}, queries, places));
    EXPECT_EQ(places, (Ints{4, 0, 3, 4}));
    run(clsort::lower_bounds(Ints{7, 4, 4, 1}, queries, places), {.descending = true});
    EXPECT_EQ(places, (Ints{0, 4, 1, 0}));
    run(clsort::lower_bounds(Ints{}, queries, places));
    EXPECT_EQ(places, Ints(4));
}

TEST_P(Steps, AbsentKeysStartWhereTheNextDoes) {
    Ints starts(6);
    run(clsort::dense_starts(Ints{-2, 1, 1, 3, 99}, starts));
    EXPECT_EQ(starts, (Ints{1, 1, 3, 3, 4, 4}));
}

TEST_P(Steps, EachReduction) {
    const Ints keys{5, 5, 5, 2, 5};
    const Ints values{3, -8, 1, 4, 6};
    Ints distinct(3);
    Ints results(3);
    Ints number(1);
    run(clsort::reduce_by_key(keys, values, distinct, results, number));
    EXPECT_EQ(distinct, (Ints{5, 2, 5}));
    EXPECT_EQ(results, (Ints{-4, 4, 6}));
    EXPECT_EQ(number, Ints{3});
    run(clsort::reduce_by_key(keys, values, distinct, results, number, clsort::Reduction::min));
    EXPECT_EQ(results, (Ints{-8, 4, 6}));
    run(clsort::reduce_by_key(keys, values, distinct, results, number, clsort::Reduction::max));
    EXPECT_EQ(results, (Ints{3, 4, 6}));
    run(clsort::count_by_key(keys, distinct, results, number));
    EXPECT_EQ(results, (Ints{3, 1, 1}));
    EXPECT_TRUE(
        refused([&] { run(clsort::count_by_key(values, distinct, results, number)); }, CLSORT_BAD_OFFSETS, "groups"));
}

TEST_P(Steps, ANanIsTheLeastAndTheGreatestOfItsRun) {
    const std::vector<float> values{1, std::numeric_limits<float>::quiet_NaN(), 2};
    std::vector<float> results(2);
    for (const clsort::Reduction reduction : {clsort::Reduction::min, clsort::Reduction::max}) {
        run(clsort::reduce_by_key(Ints{0, 0, 1}, values, Ints(2), results, Ints(1), reduction));
        EXPECT_TRUE(std::isnan(results[0]));
        EXPECT_EQ(results[1], 2);
    }
}

TEST_P(Steps, AScansTotalIsTheLiveCountOfASort) {
    Ints counts{2, 0, 1};
    Ints through(3);
    Ints total(1);
    run(clsort::inclusive_scan(counts, through));
    run(clsort::exclusive_scan(counts, counts, total));
    EXPECT_EQ(through, (Ints{2, 2, 3}));
    EXPECT_EQ(counts, (Ints{0, 2, 2}));
    Ints keys{9, 7, 8, 0};
    run(keys, {.live_count = total.data()});
    EXPECT_EQ(keys, (Ints{7, 8, 9, 0}));
}

TEST_P(Steps, TheTypeOfFurtherKeysMayBeNamed) {
    Ints rows{1, 0, 1};
    const Ints fixed{5, 9, 4};
    Ints order(3);
    run(clsort::indices(rows, order).then_by<Ints>(fixed));
    EXPECT_EQ(order, (Ints{1, 2, 0}));
    Ints columns = fixed;
    run(clsort::Job{rows}.then_by<Ints>(columns));
    EXPECT_EQ(columns, (Ints{9, 4, 5}));
}

TEST_P(Steps, SeveralKeysMoveWithPairsAndPartGroups) {
    Ints rows{1, 0, 1, 1};
    std::vector<double> columns{2.5, 9, 7, 2.5};
    Ints values{10, 20, 30, 40};
    run(clsort::pairs(rows, values).then_by(columns, true));
    EXPECT_EQ(rows, (Ints{0, 1, 1, 1}));
    EXPECT_EQ(columns, (std::vector<double>{9, 7, 2.5, 2.5}));
    EXPECT_EQ(values, (Ints{20, 30, 10, 40}));

    std::vector<double> distinct(3);
    Ints starts(4);
    run(clsort::groups(rows, Ints(3), starts, Ints(1)).then_by(columns, distinct));
    EXPECT_EQ(distinct, (std::vector<double>{9, 7, 2.5}));
    EXPECT_EQ(starts, (Ints{0, 1, 2, 4}));
}

}  // namespace
}  // namespace library_test
