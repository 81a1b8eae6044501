#include <algorithm>

#include "bench/sweep.hpp"
#include "devices/measure/plot.hpp"
#include "helpers/rig.hpp"

namespace clsort::test {
namespace {

TEST(Measure, EveryRunStartsFromTheInputAndWrongResultsEarnNoRatio) {
    unsigned unsorted_starts = 0;
    const auto honest = [&](const Workload& workload) {
        return host_trial(workload, [&](HostData& data) {
            auto* keys = data.keys.as<std::int32_t>();
            unsorted_starts += std::is_sorted(keys, keys + data.keys.size()) ? 0 : 1;
            std::sort(keys, keys + data.keys.size());
        });
    };
    const auto idle = [](const Workload& workload) { return host_trial(workload, [](HostData& /*data*/) {}); };
    const Sweep sweep{{modes[0]}, {i32}, {distributions[0]}, {1000}, 1, false, false, false, 4};
    const auto cases = run_sweep(
        sweep, {{"ours", honest}, {"idle", idle, "peer"}}, [](const Case&, const Contender&) {}, [](const Case&) {});
    EXPECT_EQ(unsorted_starts, 5);
    EXPECT_FALSE(cases.at(0).rows.at(0).measurement.fault);
    EXPECT_TRUE(cases.at(0).rows.at(1).measurement.fault);
    EXPECT_FALSE(cases.at(0).rows.at(1).ratio);
}

TEST(Measure, TheFastestOfAFamilyCounts) {
    const auto with = [](double radix, double merge) {
        return Case{modes[0], i32, "uniform", 1, {{{}, "CUB", radix}, {{}, "CUB", merge}}, {}};
    };
    const auto comparisons = compare({with(2, 5), with(9, 8)});
    ASSERT_EQ(comparisons.size(), 1);
    EXPECT_DOUBLE_EQ(comparisons[0].geometric_mean, 4);
    EXPECT_EQ(comparisons[0].least, 2);
}

TEST(Plot, PointsLieOnLogarithmicAxes) {
    const std::string svg = draw(Plot{"a < b", "x", "y", {{"line", {{4, 1000}, {1, 10}, {2, 100}, {0, 0}}}}}).body;
    EXPECT_TRUE(contains(svg, "points='80.0,410.0 380.0,230.0 680.0,50.0 '"));
    EXPECT_TRUE(contains(svg, "a &#60; b"));
}

TEST(Plot, BarsStartAtZeroOrBecomeDots) {
    const std::string bars = draw(BarChart{"t", "ms", {{"a", 10, ""}, {"b", 5, ""}}}).body;
    EXPECT_TRUE(contains(bars, "x1='170.0' y1='72.0' x2='680.0'"));
    EXPECT_TRUE(contains(bars, "x1='170.0' y1='116.0' x2='425.0'"));
    const std::string dots = draw(BarChart{"t", "ms", {{"a", 900, ""}, {"b", 1, ""}}}).body;
    EXPECT_FALSE(contains(dots, "class='bar'"));
    EXPECT_TRUE(contains(dots, "<circle cx='672.2'"));
}

}  // namespace
}  // namespace clsort::test
