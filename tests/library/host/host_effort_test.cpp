// The worst cases of the host's sorts, in passes and levels.
#include <numeric>

#include "helpers/rig.hpp"
#include "host/stable/buckets.hpp"
#include "host/stable/stable_sort.hpp"
#include "host/vectors/loops.hpp"
#include "host/vectors/one_lane.hpp"

namespace clsort::test {
namespace {

/// Finds the stable order, and checks it. A sample reads one rank at a time, and a `blind` one sees only the first.
SortEffort effort_for(const Bits& ranks, unsigned threads, bool blind) {
    std::vector<std::uint32_t> order(ranks.size());
    const auto read_ranks = [&](std::uint64_t begin, std::size_t size, std::uint64_t* to) {
        std::copy_n(ranks.data() + (blind && size == 1 ? 0 : begin), size, to);
    };
    const auto number = [](std::uint64_t begin, std::size_t size, std::uint32_t* to) {
        std::iota(to, to + size, static_cast<std::uint32_t>(begin));
    };
    const auto write = [&](std::uint64_t place, std::size_t size, std::uint64_t* /*ranks*/, const std::uint32_t* tags) {
        std::copy_n(tags, size, order.data() + place);
    };
    const SortEffort effort =
        sort_entries<std::uint64_t, std::uint32_t>({read_ranks, number, write}, ranks.size(), threads);
    const auto fails_to_rise = [&](std::uint32_t a, std::uint32_t b) {
        return std::pair{ranks[a], a} >= std::pair{ranks[b], b};
    };
    EXPECT_TRUE(std::ranges::adjacent_find(order, fails_to_rise) == order.end());
    return effort;
}

TEST(HostEffort, NoKeysAreMovedToBucketsMoreThanAFewTimes) {
    constexpr std::uint64_t count = 1 << 20;
    for (const Distribution& each : distributions) {
        SCOPED_TRACE(each.name);
        const Bits ranks = elements_of(generate({u64, count}, each, 1).keys);
        for (const unsigned threads : {1, 7}) {
            const SortEffort effort = effort_for(ranks, threads, false);
            EXPECT_LE(effort.levels, 3);
            EXPECT_LE(effort.moves, 2 * count);
        }
        const SortEffort blind = effort_for(ranks, 2, true);
        EXPECT_LE(blind.levels, 4);
        EXPECT_LE(blind.moves, 3 * count);
    }
}

TEST(HostEffort, ARareKeyCostsNoFurtherLevel) {
    for (const std::uint64_t rare : {0ULL, 6ULL, 8ULL, ~0ULL}) {
        Bits ranks(1000000, 7);
        ranks[500000] = rare;
        EXPECT_EQ(effort_for(ranks, 2, true).levels, 1) << rare;
    }
}

// This is what bounds the levels without any luck.
TEST(HostEffort, SplittersNarrowEveryBucketWhateverTheSample) {
    Dice dice{1};
    for (int round = 0; round < 3000; ++round) {
        const std::uint64_t span = round % 10 == 0 ? ~0ULL : dice.any_scale(~0ULL - 1) + 1;
        const std::uint64_t least = round % 2 == 0 ? ~span : 0;
        const std::size_t wanted = dice.any_scale(200) + 1;
        const Bits sample(16 * wanted, least + (round % 3 == 0 ? span : dice.any_scale(span - 1)));
        const SplitterPlan<std::uint64_t> plan{sample, wanted, {least, least + span}};
        const int bits_left = std::max<int>(static_cast<int>(std::bit_width(span)) - int{bits_settled_by_splitters}, 0);
        const std::uint64_t too_far = 1ULL << bits_left;
        const std::uint64_t low = least + (span > too_far ? dice.up_to(span - too_far) : 0);
        const std::array pair{low, low + too_far};
        std::array<BucketNumber, 2> buckets{};
        plan.find(pair.data(), 2, buckets.data());
        ASSERT_LT(buckets[0], buckets[1]) << low << " in " << least << " + " << span;
        ASSERT_LT(buckets[1], plan.count());
    }
}

struct CountingLane : OneLane<std::uint64_t> {
    static inline std::uint64_t comparisons = 0;

    static std::size_t part(Word& word, Word pivot) {
        ++comparisons;
        return OneLane::part(word, pivot);
    }
};

template <int patience>
std::uint64_t quicksort_passes(Bits words) {
    CountingLane::comparisons = 0;
    Quicksort<CountingLane, patience>::sort(words.data(), words.size(), {});
    EXPECT_TRUE(std::ranges::is_sorted(words));
    return CountingLane::comparisons / words.size();
}

TEST(HostEffort, TheQuicksortTakesFewPassesAndOneForEachBitWhenItsPivotsFail) {
    for (const Distribution& each : distributions) {
        const Bits words = elements_of(generate({u64, 1 << 16}, each, 1).keys);
        EXPECT_LE(quicksort_passes<2>(words), 16) << each.name;
        EXPECT_LE(quicksort_passes<0>(words), 64) << each.name;
    }
}

TEST(HostEffort, ASelectionTakesFewPasses) {
    for (const Distribution& each : distributions) {
        for (const std::uint64_t place : {600, 1 << 15}) {
            Bits words = elements_of(generate({u64, 1 << 16}, each, 1).keys);
            CountingLane::comparisons = 0;
            Quicksort<CountingLane>::select(words.data(), words.size(), {&place, 1}, 0);
            EXPECT_LE(CountingLane::comparisons / words.size(), 3) << each.name << " at " << place;
        }
    }
}

}  // namespace
}  // namespace clsort::test
