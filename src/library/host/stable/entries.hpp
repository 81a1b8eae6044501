// Stable sorts of entries that fit a core's cache.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "host/vectors/words.hpp"
#include "os/intrinsics.hpp"

namespace clsort {

/// As a tag: the entry is a rank alone.
struct NoTag {};

#pragma pack(push, 4)
/// A rank, and what travels with it: a value, or a position.
template <class Word, class Tag>
struct Entry {
    Word rank;
    Tag tag;
};
#pragma pack(pop)

template <class Word>
struct Entry<Word, NoTag> {
    Word rank;
};

/// Sorts by the leading bits in which ranks differ, in up to two counting passes from the lower digit to the higher.
/// Entries that then still tie are sorted again by their later bits. One thread keeps it for many sorts.
template <class Word, class Tag>
class EntrySorter {
public:
    using Item = Entry<Word, Tag>;

    /// `spare` has as much room. Returns the one of the two that holds the result.
    // NOLINTNEXTLINE(misc-no-recursion): each call settles 8 bits or more.
    Item* sort(Item* entries, Item* spare, std::size_t count) {
        if (count <= few) {
            insertion_sort(entries, count);
            return entries;
        }
        Word least = entries[0].rank;
        Word most = least;
#pragma GCC unroll 4
        for (std::size_t i = 0; i < count; ++i) {
            os::prefetch(entries + i, 2048);
            const Word rank = entries[i].rank;
            least = std::min(least, rank);
            most = std::max(most, rank);
        }
        const auto bits = static_cast<unsigned>(std::bit_width(most - least));
        const auto size_bits = static_cast<unsigned>(std::bit_width(count));
        const unsigned widest = std::clamp(size_bits - 2, 4U, widest_digit);
        if (bits == 0) {
            return entries;
        }
        if (bits <= widest) {
            one_pass(entries, spare, count, least, bits);
            return spare;
        }
        // Six bits beyond the count's leave few ties.
        const unsigned taken = bits <= 2 * widest ? bits : std::min(2 * widest, size_bits + 6);
        two_passes(entries, spare, count, least, bits - taken, taken);
        if (taken < bits) {
            sort_ties(entries, spare, count, least, bits - taken);
        }
        return entries;
    }

private:
    static constexpr std::size_t few = 24;
    static constexpr unsigned widest_digit = 12;

    static void insertion_sort(Item* entries, std::size_t count) {
        for (std::size_t i = 1; i < count; ++i) {
            const Item entry = entries[i];
            std::size_t place = i;
            for (; place > 0 && entry.rank < entries[place - 1].rank; --place) {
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
            to[starts[digit(entry.rank)]++] = entry;
        }
    }

    void one_pass(const Item* from, Item* to, std::size_t count, Word least, unsigned bits) {
        std::uint32_t* const counts = counts_.data();
        std::fill_n(counts, std::size_t{1} << bits, 0);
        for (std::size_t i = 0; i < count; ++i) {
            ++counts[from[i].rank - least];
        }
        count_to_starts(counts, std::size_t{1} << bits);
        scatter(from, to, count, counts, [least](Word rank) { return rank - least; });
    }

    void two_passes(Item* entries, Item* spare, std::size_t count, Word least, unsigned dropped, unsigned taken) {
        const std::size_t low_bins = std::size_t{1} << taken / 2;
        const std::size_t high_bins = std::size_t{1} << (taken - taken / 2);
        const auto low = [=](Word rank) { return (rank - least) >> dropped & (low_bins - 1); };
        const auto high = [least, shift = dropped + taken / 2](Word rank) { return (rank - least) >> shift; };
        std::uint32_t* const lows = counts_.data();
        std::uint32_t* const highs = lows + low_bins;
        std::fill_n(lows, low_bins + high_bins, 0);
#pragma GCC unroll 4
        for (std::size_t i = 0; i < count; ++i) {
            const Word rank = entries[i].rank;
            ++lows[low(rank)];
            ++highs[high(rank)];
        }
        count_to_starts(lows, low_bins);
        count_to_starts(highs, high_bins);
        scatter(entries, spare, count, lows, low);
        scatter(spare, entries, count, highs, high);
    }

    /// Only a run of ties that has two entries out of order needs sorting.
    // NOLINTNEXTLINE(misc-no-recursion)
    void sort_ties(Item* entries, Item* spare, std::size_t count, Word least, unsigned dropped) {
        const auto leading = [=](std::size_t i) { return (entries[i].rank - least) >> dropped; };
        for (std::size_t i = 1; i < count; ++i) {
            if (entries[i].rank >= entries[i - 1].rank) {
                continue;
            }
            std::size_t first = i - 1;
            while (first > 0 && leading(first - 1) == leading(i)) {
                --first;
            }
            while (i + 1 < count && leading(i + 1) == leading(first)) {
                ++i;
            }
            if (const Item* sorted = sort(entries + first, spare, i + 1 - first); sorted == spare) {
                std::copy_n(sorted, i + 1 - first, entries + first);
            }
        }
    }

    std::array<std::uint32_t, 2 << widest_digit> counts_;
};

}  // namespace clsort
