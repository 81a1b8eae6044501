// The sorts of the calling thread.
#include <algorithm>

#include "helpers/rig.hpp"
#include "host/vectors/loops.hpp"
#include "host/vectors/one_lane.hpp"
#include "selftest/walk.hpp"

namespace clsort::test {
namespace {

template <class Word>
void expect_sorted(const WordSorts& sorts, KeyType type, std::uint64_t count, const Distribution& keys) {
    constexpr std::uint64_t guards = 17;
    const bool descending = count % 2 == 1;
    const KeyOrder order{type, descending};
    HostArray input = generate({type, count + 2 * guards}, keys, count).keys;
    std::vector<Word> words(input.as<Word>(), input.as<Word>() + input.size());
    std::vector<Word> expected = words;
    std::sort(expected.begin() + guards, expected.end() - guards,
              [&](Word a, Word b) { return order.code(a) < order.code(b); });
    sorts.sort<Word>(words.data() + guards, count,
                     {static_cast<Word>(order.flip()), static_cast<Word>(type.mantissa_mask())});
    ASSERT_TRUE(words == expected) << sorts.name << ": " << count << " " << type.name << " keys, " << keys.name;
}

void expect_all_sorted(const WordSorts& sorts) {
    for (std::uint64_t count = 0; count <= 600; ++count) {
        expect_sorted<std::uint32_t>(sorts, count % 3 == 0 ? f32 : i32, count, distribution("any-bits"));
        expect_sorted<std::uint64_t>(sorts, count % 3 == 0 ? f64 : u64, count, distribution("any-bits"));
    }
    for (const Distribution& keys : distributions) {
        for (const std::uint64_t count : {1024, 1025, 2048, 2049, 2111, 9000}) {
            expect_sorted<std::uint32_t>(sorts, u32, count, keys);
            expect_sorted<std::uint64_t>(sorts, i64, count, keys);
        }
    }
}

// CTest runs the host's tests once more for each narrower instruction set.
TEST(HostSort, TheVariableNarrowsTheVectors) {
    const std::string wanted = os::environment("CLSORT_VECTORS");
    EXPECT_LE(best_sorts().vector_bytes, wanted == "scalar" ? 0 : (wanted == "avx2" ? 32 : 64));
#ifdef CLSORT_X86_VECTORS
    EXPECT_GE(best_sorts().vector_bytes, wanted != "scalar" && __builtin_cpu_supports("avx2") ? 32 : 0);
#elif defined(__aarch64__)
    EXPECT_EQ(best_sorts().name, wanted == "scalar" ? "scalar" : "neon");
#endif
}

TEST(HostSort, WordsOfEveryCountAndKind) {
    expect_all_sorted(best_sorts());
}

TEST(HostSort, PivotsThatHalveTheValuesSortToo) {
    using Narrow = OneLane<std::uint32_t>;
    using Wide = OneLane<std::uint64_t>;
    expect_all_sorted(
        {"impatient", 0, Loops<Narrow>::table<Quicksort<Narrow, 0>>(), Loops<Wide>::table<Quicksort<Wide, 0>>()});
}

TEST(HostSort, TheLeastAndGreatestWordsInLongRuns) {
    std::vector<std::uint32_t> words(5000);
    std::ranges::generate(words, [next = 0U]() mutable { return next++ * 7 % 4 - 2; });
    best_sorts().sort(words.data(), words.size());
    EXPECT_TRUE(std::ranges::is_sorted(words));
    EXPECT_EQ(std::ranges::count(words, ~0U), 1250);
    EXPECT_EQ(std::ranges::count(words, 0U), 1250);
}

// Positions leave a ticket too few bits for such keys.
TEST(HostSort, KeysThatDifferOnlyInTheirLastBitsKeepTheirValues) {
    const Request request{u64, 5000, true, job::Sort{}, 4};
    HostData input = generate(request, distribution("uniform"), 1);
    for (std::uint64_t i = 0; i < request.count; ++i) {
        input.keys.set(i, input.keys[i] & 0xC000000000000107);
    }
    EXPECT_TRUE(Rig{}.sorts(request, {Algorithm::host}, input));
}

TEST(HostSort, EveryJobEqualsTheReference) {
    Rig rig;
    std::vector<Section> paths = sections_for(rig.engine().facts());
    paths.push_back(random_section(1, 1000));
    std::size_t sorts = 0;
    for (Section& path : paths) {
        std::erase_if(path.probes, [](const Probe& probe) {
            return probe.request.count > 100000 || (probe.request.suits_networks() && probe.request.count % 8 != 1);
        });
        for (Probe& probe : path.probes) {
            probe.method = {Algorithm::host};
            probe.placement.on_host = true;
        }
        const Verdict verdict = walk(path, rig.sorter());
        EXPECT_EQ(verdict.failures, 0) << verdict.first_failure;
        sorts += verdict.sorts;
    }
    EXPECT_GT(sorts, 1500);
}

}  // namespace
}  // namespace clsort::test
