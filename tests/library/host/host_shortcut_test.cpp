// What the host makes of keys that are nearly in order or have few values, of short rows, and of selections.
#include "helpers/rig.hpp"
#include "host/merger.hpp"
#include "host/tally.hpp"
#include "jobs/job.hpp"

namespace clsort::test {
namespace {

/// Keys of some spread, in up to a few runs of either direction, among which some stray.
HostArray draw_keys(Dice& dice, const Request& request) {
    const std::uint64_t spread = dice.any_scale(request.type.mask() - 1);
    const std::uint64_t least = dice.one_in(3) ? request.type.sign() - spread / 2 : dice.any_scale(~0ULL - 1);
    const KeyOrder order{request.type, false};
    Bits codes(request.count);
    std::ranges::generate(codes, [&] { return (least + dice.up_to(spread)) & request.type.mask(); });
    const std::uint64_t runs = dice.any_scale(20);
    for (std::uint64_t run = 0, begin = 0; run < runs; ++run) {
        const std::uint64_t end = run + 1 == runs ? codes.size() : begin + dice.up_to(codes.size() - begin) / 2;
        const std::span part{codes.data() + std::exchange(begin, end), codes.data() + end};
        dice.one_in(3) ? std::ranges::sort(part, std::greater{}) : std::ranges::sort(part);
    }
    for (std::uint64_t strays = dice.one_in(2) ? 0 : dice.any_scale(codes.size() / 20); strays > 0; --strays) {
        codes[dice.up_to(codes.size() - 1)] =
            dice.one_in(9) ? dice.up_to(order.key(0) | 1) : least + dice.up_to(spread);
    }
    std::ranges::transform(codes, codes.begin(), [&](auto code) { return order.key(code & request.type.mask()); });
    return array_of(codes, request.type.bytes);
}

TEST(HostShortcuts, EveryJobOnRunsRepeatsAndRowsEqualsTheReference) {
    Rig rig;
    for (std::uint64_t seed = 0; seed < 2500; ++seed) {
        Dice dice{seed};
        Request request{dice.pick(key_types), 129 + dice.any_scale(seed % 50 == 0 ? 300000 : 6000), dice.one_in(3)};
        request.floats = request.type.is_float() && dice.one_in(2) ? FloatOrder::numpy : FloatOrder::total;
        if (dice.one_in(3)) {
            request.segments.row_length = 1 + dice.any_scale(std::min<std::uint64_t>(request.count / 2, 400));
            request = request.shortened(request.count);
        }
        const JobKind& job =
            *jobs()[dice.pick(std::array{CLSORT_SORT, CLSORT_SORT, CLSORT_ARGSORT, CLSORT_TOP, CLSORT_RANKS})];
        job.draw(dice, dice.one_in(2), request);
        request.local_indices = request.is_segmented() && (job.flags & CLSORT_LOCAL_INDICES) != 0 && dice.one_in(2);
        HostData input = generate(request, distribution("few-unique"), seed);
        input.keys = draw_keys(dice, request);
        ASSERT_TRUE(rig.sorts_host(request, {Algorithm::host}, input)) << "seed " << seed;
    }
}

TEST(HostShortcuts, TheyAreTakenWhereTheyPayAndNowhereElse) {
    constexpr std::uint64_t count = 50000;
    const auto takes = [](const Bits& keys) {
        const KeyColumn column{std::as_bytes(std::span{keys}).data(), u64};
        return std::pair{Merger::of(column, count, 1).has_value(), Tally::of(column, count, count, 1).has_value()};
    };
    Bits keys = elements_of(generate({u64, count}, distribution("uniform"), 1).keys);
    EXPECT_EQ(takes(keys), std::pair(false, false));
    Bits labels = keys;
    std::ranges::for_each(labels, [](std::uint64_t& key) { key = key % 10 + (1ULL << 40); });
    EXPECT_EQ(takes(labels), std::pair(false, true));
    Bits far_apart = labels;
    std::ranges::for_each(far_apart, [](std::uint64_t& key) { key = mix_bits(key); });
    labels[777] += 5000;
    EXPECT_EQ(takes(labels), std::pair(false, true));
    EXPECT_TRUE(Tally::with_digits({std::as_bytes(std::span{far_apart}).data(), u64}, count, count, 1));
    labels[777] += 1ULL << 32;
    EXPECT_EQ(takes(labels), std::pair(false, false));

    Bits halves = keys;
    std::sort(halves.begin(), halves.begin() + count / 2);
    std::sort(halves.begin() + count / 2, halves.end(), std::greater{});
    EXPECT_EQ(takes(halves), std::pair(true, false));
    for (const std::uint64_t tail : {count / 3, count / 10, count / 50}) {
        std::sort(keys.begin(), keys.end() - static_cast<std::ptrdiff_t>(tail));
        EXPECT_EQ(takes(keys), std::pair(tail < count / 8, false)) << tail;
    }
}

template <class Word, class Select>
void expect_partitions(KeyType type, Select select) {
    for (const Distribution& keys : distributions) {
        Dice dice{keys.name.size()};
        for (const std::uint64_t count : {1, 17, 300, 2049, 20000}) {
            const Bits given = elements_of(generate({type, count}, keys, count).keys);
            std::vector<Word> words(given.begin(), given.end());
            std::vector<Word> sorted = words;
            std::ranges::sort(sorted);
            Bits places(1 + dice.any_scale(5));
            std::ranges::generate(places, [&] { return 7 + dice.up_to(count - 1); });
            std::ranges::sort(places);
            select(words.data(), count, places, 7);
            auto begin = words.begin();
            for (const std::uint64_t place : places) {
                std::sort(begin, std::max(begin, words.begin() + place - 7));
                begin = words.begin() + place - 6;
            }
            std::sort(begin, words.end());
            ASSERT_TRUE(words == sorted) << count << " " << type.name << " keys, " << keys.name;
        }
    }
}

TEST(HostShortcuts, ASelectionPartsTheWordsAtEachPlace) {
    expect_partitions<std::uint32_t>(u32, word_loops<std::uint32_t>().select);
    expect_partitions<std::uint64_t>(u64, word_loops<std::uint64_t>().select);
    if (half_loops != nullptr) {
        expect_partitions<std::uint16_t>(u16, half_loops->select);
    }
}

}  // namespace
}  // namespace clsort::test
