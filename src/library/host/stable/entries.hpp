// Stable sorts of entries that fit a core's cache.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <utility>

#include "host/vectors/words.hpp"

namespace clsort {

#pragma pack(push, 4)
/// A code, and what travels with it: a value, or a position.
template <class Word, class Tag>
struct Entry {
    Word code;
    Tag tag;
};
#pragma pack(pop)

template <class Word, class Tag>
Word code_of(Entry<Word, Tag> entry) {
    return entry.code;
}

/// A code alone can be an entry too.
template <std::unsigned_integral Word>
Word code_of(Word code) {
    return code;
}

template <class Item>
auto extremes_in(const Item* entries, std::size_t count) {
    Extremes<decltype(code_of(*entries))> all;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) {
        all.add({code_of(entries[i]), code_of(entries[i])});
    }
    return all;
}

/// The most entries that an EntrySorter takes.
inline constexpr std::size_t most_entries = (1 << 24) - 1;

/// Sorts by the leading bits in which codes differ, in up to two counting passes from the lower digit to the higher.
/// Each run that then still ties gets one more sort, which settles it. One thread keeps this for many sorts.
template <class Item>
class EntrySorter {
public:
    using Word = decltype(code_of(Item{}));

    /// `range` holds their codes. `spare` has as much room, and is aligned to 8 bytes. Returns the one of the two that
    /// holds the result.
    Item* sort(Item* entries, Item* spare, std::size_t count, Extremes<Word> range) {
        const Digits digits{count, range};
        Item* const sorted = sort_by(digits, entries, spare, count);
        if (digits.dropped > 0) {
            sort_ties(entries, spare, count, digits);
        }
        return sorted;
    }

private:
    static constexpr unsigned widest_digit = 12;

    /// The bits that counting passes look at. They are at least as many as the count has, or all that vary.
    struct Digits {
        Word least;
        unsigned taken, dropped;
        bool one_pass;

        Digits(std::size_t count, Extremes<Word> range) : least{range.least} {
            const auto bits = static_cast<unsigned>(std::bit_width(range.most - range.least));
            const auto size_bits = static_cast<unsigned>(std::bit_width(count));
            const unsigned widest = std::clamp(size_bits, 6U, widest_digit + 2) - 2;
            // Six bits beyond the count's leave few ties.
            taken = bits <= 2 * widest ? bits : std::min(2 * widest, size_bits + 6);
            dropped = bits - taken;
            one_pass = bits <= widest;
        }
    };

    static void insertion_sort(Item* entries, std::size_t count) {
        for (std::size_t i = 1; i < count; ++i) {
            const Item entry = entries[i];
            std::size_t place = i;
            for (; place > 0 && code_of(entry) < code_of(entries[place - 1]); --place) {
                entries[place] = entries[place - 1];
            }
            entries[place] = entry;
        }
    }

    static void count_to_starts(std::uint32_t* counts, std::size_t bins) {
        std::uint32_t start = 0;
        for (std::size_t bin = 0; bin < bins; ++bin) {
            start += std::exchange(counts[bin], start);
        }
    }

    template <class Digit>
    // NOLINTNEXTLINE(readability-non-const-parameter): the check misses a write by an index of unknown type.
    static void scatter(const Item* from, Item* to, std::size_t count, std::uint32_t* starts, Digit digit) {
#pragma GCC unroll 4
        for (std::size_t i = 0; i < count; ++i) {
            const Item entry = from[i];
            to[starts[digit(code_of(entry))]++] = entry;
        }
    }

    Item* sort_by(const Digits& digits, Item* entries, Item* spare, std::size_t count) {
        if (digits.taken == 0) {
            return entries;
        }
        if (digits.one_pass) {
            one_pass(entries, spare, count, digits.least, digits.taken);
            return spare;
        }
        two_passes(entries, spare, count, digits.least, digits.dropped, digits.taken);
        return entries;
    }

    void one_pass(const Item* from, Item* to, std::size_t count, Word least, unsigned bits) {
        std::uint32_t* const counts = counts_.data();
        std::fill_n(counts, std::size_t{1} << bits, 0);
        for (std::size_t i = 0; i < count; ++i) {
            ++counts[code_of(from[i]) - least];
        }
        count_to_starts(counts, std::size_t{1} << bits);
        scatter(from, to, count, counts, [least](Word code) { return code - least; });
    }

    void two_passes(Item* entries, Item* spare, std::size_t count, Word least, unsigned dropped, unsigned taken) {
        const std::size_t low_bins = std::size_t{1} << taken / 2;
        const std::size_t high_bins = std::size_t{1} << (taken - taken / 2);
        const auto low = [=](Word code) { return (code - least) >> dropped & (low_bins - 1); };
        const auto high = [least, shift = dropped + taken / 2](Word code) { return (code - least) >> shift; };
        std::uint32_t* const lows = counts_.data();
        std::uint32_t* const highs = lows + low_bins;
        std::fill_n(lows, low_bins + high_bins, 0);
#pragma GCC unroll 4
        for (std::size_t i = 0; i < count; ++i) {
            const Word code = code_of(entries[i]);
            ++lows[low(code)];
            ++highs[high(code)];
        }
        count_to_starts(lows, low_bins);
        count_to_starts(highs, high_bins);
        scatter(entries, spare, count, lows, low);
        scatter(spare, entries, count, highs, high);
    }

    /// Only a run of ties that has two entries out of order needs sorting.
    void sort_ties(Item* entries, Item* spare, std::size_t count, const Digits digits) {
        const auto leading = [=](std::size_t i) { return (code_of(entries[i]) - digits.least) >> digits.dropped; };
        for (std::size_t i = 1; i < count; ++i) {
            if (code_of(entries[i]) >= code_of(entries[i - 1])) {
                continue;
            }
            const Word tied = leading(i);
            std::size_t first = i - 1;
            while (first > 0 && leading(first - 1) == tied) {
                --first;
            }
            while (i + 1 < count && leading(i + 1) == tied) {
                ++i;
            }
            settle(entries + first, spare, i + 1 - first);
        }
    }

    void settle(Item* entries, Item* spare, std::size_t count) {
        if (count <= 6) {
            insertion_sort(entries, count);
            return;
        }
        const Digits digits{count, extremes_in(entries, count)};
        const bool counting_suffices = digits.one_pass || (digits.dropped == 0 && count >= 1024);
        const Item* const sorted =
            counting_suffices ? sort_by(digits, entries, spare, count) : quicksort(entries, spare, count, digits.least);
        if (sorted == spare) {
            std::copy_n(spare, count, entries);
        }
    }

    /// Of tickets, if there are tags. The bits that the passes took leave each ticket room for its position.
    static Item* quicksort(Item* entries, Item* spare, std::size_t count, Word least) {
        if constexpr (std::is_same_v<Item, Word>) {
            best_sorts_for(count).sort(entries, count);
            return entries;
        } else {
            auto* const tickets = reinterpret_cast<std::uint64_t*>(spare);
            const auto position_bits = static_cast<unsigned>(std::bit_width(count));
            for (std::size_t i = 0; i < count; ++i) {
                tickets[i] = std::uint64_t{entries[i].code - least} << position_bits | i;
            }
            best_sorts_for(count).sort(tickets, count);
            // An entry is no smaller than a ticket, so from the last on each overwrites only tickets that are used.
            for (std::size_t i = count; i-- > 0;) {
                const std::uint64_t position = tickets[i] & ((std::uint64_t{1} << position_bits) - 1);
                std::memcpy(spare + i, entries + position, sizeof(Item));
            }
            return spare;
        }
    }

    std::array<std::uint32_t, 2 << widest_digit> counts_;
};

/// Room for an EntrySorter's entries, and after them for its spare ones.
template <class Item>
struct SortingRoom {
    static constexpr std::uint64_t bytes_for(std::uint64_t count) { return 2 * (count + 1) * sizeof(Item); }

    SortingRoom(std::byte* memory, std::uint64_t count)
        : entries{reinterpret_cast<Item*>(memory)}, spare{entries + count + count % 2} {}

    Item* entries;
    Item* spare;
};

}  // namespace clsort
