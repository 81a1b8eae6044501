#include <array>
#include <cmath>
#include <deque>

#include "fixture.hpp"

namespace library_test {
namespace {

using Numbers = std::vector<int>;
using Wrapper = Library;

TEST_F(Wrapper, SortsIntoOtherArraysWithAnyValues) {
    using Point = std::array<float, 3>;
    const Numbers keys{3, 1, 2};
    const std::vector<Point> points{{3, 3, 3}, {1, 1, 1}, {2, 2, 2}};
    Numbers sorted_keys(3);
    std::vector<Point> moved(3);
    clsort::sort(clsort::into(keys, points, sorted_keys, moved));
    EXPECT_EQ(sorted_keys, (Numbers{1, 2, 3}));
    EXPECT_EQ(moved, (std::vector<Point>{{1, 1, 1}, {2, 2, 2}, {3, 3, 3}}));
    clsort::sort(clsort::into(keys, sorted_keys), {.descending = true});
    EXPECT_EQ(sorted_keys, (Numbers{3, 2, 1}));

    Numbers order(3);
    clsort::sort(clsort::indices(keys, order, sorted_keys), {.descending = true});
    clsort::sort(clsort::gather(order, points, moved));
    EXPECT_EQ(moved, (std::vector<Point>{{3, 3, 3}, {2, 2, 2}, {1, 1, 1}}));
    EXPECT_TRUE(refused(
        [&] {
            clsort::sort(clsort::gather(Numbers{0, -1, 2}, points, moved));
        },
        CLSORT_BAD_OFFSETS, "the index -1 is out of range among 3"));
    EXPECT_TRUE(
        refused([&] { clsort::sort(clsort::into(order, order)); }, CLSORT_OVERLAP, "the keys and the sorted keys"));
}

TEST_F(Wrapper, IteratorsSortAsInTheStandardLibrary) {
    Numbers keys{9, 3, 1, 2, 0};
    clsort::sort(keys.begin() + 1, keys.end() - 1);
    EXPECT_EQ(keys, (Numbers{9, 1, 2, 3, 0}));
    clsort::sort(keys.data(), keys.data() + 4, {.row_length = 2});
    EXPECT_EQ(keys, (Numbers{1, 9, 2, 3, 0}));
    clsort::sort(keys.rbegin(), keys.rend());
    EXPECT_EQ(keys, (Numbers{9, 3, 2, 1, 0}));
    clsort::sort(keys.end(), keys.end());
    const Numbers many = random_keys<int>(5000);
    std::deque<int> apart{many.begin(), many.end()};
    clsort::sort(apart.begin(), apart.end(), std::greater<>{});
    EXPECT_EQ(Numbers(apart.rbegin(), apart.rend()), sorted(many));
    std::vector<bool> bits{true, false, true, false};
    clsort::sort(bits.begin(), bits.end());
    EXPECT_EQ(bits, (std::vector<bool>{false, false, true, true}));

    // Here the standard library's is found too, and is meant.
    using clsort::sort;
    std::vector<std::string> words{"b", "a"};
    sort(words.begin(), words.end());
    sort(keys.begin(), keys.end(), [](int a, int b) { return a % 9 + a < b % 9 + b; });
    EXPECT_EQ(words.front() + std::to_string(keys.back()), "a9");
}

TEST_F(Wrapper, EachKeyHasItsOwnTypeAndDirection) {
    const std::vector<std::uint8_t> year{2, 1, 2, 1};
    const std::vector<double> price{1.5, 9, 7, 9};
    const std::vector<std::int16_t> name{0, 5, 0, -5};
    Numbers order(4);
    clsort::sort(clsort::indices(year, order).then_by(price, true).then_by(name));
    EXPECT_EQ(order, (Numbers{3, 1, 2, 0}));
    EXPECT_TRUE(
        refused([&] { clsort::sort(clsort::Job{order}.then_by(year)); }, CLSORT_BAD_ARGUMENT, "cannot be const"));
}

TEST_F(Wrapper, RanksGroupsAndALiveCountInHostMemory) {
    Numbers keys{5, 5, 1, 8, 5, 0};
    const unsigned alive = 5;
    Numbers found(2);
    clsort::sort(clsort::at_ranks(keys, std::vector{0.5, 1.0}, found), {.live_count = &alive});
    EXPECT_EQ(found, (Numbers{5, 8}));
    clsort::sort(clsort::at_ranks(keys, std::vector<std::uint64_t>{0}, found), {.row_length = 3});
    EXPECT_EQ(found, (Numbers{1, 0}));
    EXPECT_TRUE(refused(
        [&] {
            clsort::sort(clsort::at_ranks(keys, std::vector<std::int64_t>{0, 6}, found));
        },
        CLSORT_BAD_OFFSETS, "the rank 6 is out of range among 6 keys"));

    clsort::sort(keys, {.live_count = &alive});
    EXPECT_EQ(keys, (Numbers{1, 5, 5, 5, 8, 0}));
    Numbers distinct(3);
    Numbers starts(4);
    Numbers number(1);
    clsort::sort(clsort::groups(keys, distinct, starts, number), {.live_count = &alive});
    EXPECT_EQ(distinct, (Numbers{1, 5, 8}));
    EXPECT_EQ(starts, (Numbers{0, 1, 4, 5}));
    EXPECT_TRUE(refused([&] { clsort::sort(clsort::groups(keys, distinct, starts, number)); }, CLSORT_BAD_OFFSETS,
                        "there are 4 groups, and room for only the first 3"));
    const long too_many = 7;
    EXPECT_TRUE(refused([&] { clsort::sort(keys, {.live_count = &too_many}); }, CLSORT_BAD_OFFSETS,
                        "the live count 7 is not from 0 to the capacity, 6"));
}

TEST_F(Wrapper, TheStartsOfGroupsServeAsOffsets) {
    using clsort::View;
    const cl::Buffer cells = upload(Numbers{2, 2, 2, 6, 9, 9});
    const cl::Buffer depths = upload(Numbers{3, 1, 2, 0, 8, 7});
    const cl::Buffer room = upload(Numbers(14));
    const View<int> starts{room, 7};
    clsort::Sorter sorter{queue_};
    sorter.enqueue(clsort::groups(View<int>{cells, 6}, View<int>{room, 6, 7}, starts, View<int>{room, 1, 13}));
    sorter.enqueue(View<int>{depths, 6}, {.offsets = starts});
    sorter.finish();
    EXPECT_EQ(download<int>(depths), (Numbers{1, 2, 3, 0, 7, 8}));
}

TEST_F(Wrapper, RanksInSegmentsAreASortersFirstJob) {
    using clsort::View;
    const cl::Buffer keys = upload(Numbers{3, 1, 2, 9, 7, 8, 6});
    const cl::Buffer offsets = upload(Numbers{0, 3, 7});
    const cl::Buffer ranks = upload(std::vector<std::uint64_t>{0, 2});
    const cl::Buffer found = upload(Numbers(4));
    clsort::Sorter sorter{queue_};
    sorter.enqueue(clsort::at_ranks(View<int>{keys, 7}, View<std::uint64_t>{ranks, 2}, View<int>{found, 4}),
                   {.offsets = View<int>{offsets, 3}});
    sorter.finish();
    EXPECT_EQ(download<int>(found), (Numbers{1, 3, 6, 8}));
}

TEST_F(Wrapper, BFloat16AndNumPysOrder) {
    // 1, NaN, -2, and 2^124, which as a half would be a NaN.
    std::vector<clsort::BFloat16> keys{{0x3F80}, {0x7FC0}, {0xC000}, {0x7D80}};
    EXPECT_EQ(clsort::argsort<int>(keys, {.descending = true}), (Numbers{1, 3, 0, 2}));
    EXPECT_EQ(clsort::argsort<int>(keys, {.descending = true, .numpy_order = true}), (Numbers{3, 0, 2, 1}));
}

TEST_F(Wrapper, TheResultsMustBeWholeForEachSegment) {
    const Numbers keys(6);
    Numbers three(3);
    EXPECT_TRUE(refused([&] { clsort::sort(clsort::top(keys, three), {.row_length = 3}); }, CLSORT_BAD_ARGUMENT,
                        "share equally"));
    EXPECT_TRUE(
        refused([&] { clsort::sort(three, {.local_indices = true}); }, CLSORT_BAD_ARGUMENT, "does not take the flags"));
}

}  // namespace
}  // namespace library_test
