// A quicksort that has no branch on a word's value: it splits a vector at a time.
// A file for each instruction set includes this, after the standard headers and after it has set its target.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <limits>
#include <utility>

#include "host/vectors/leaves.hpp"
#include "host/vectors/words.hpp"
#include "os/intrinsics.hpp"

namespace clsort {

/// Besides what Leaves needs, `Lanes` has:
/// - below(a, b), which gives a bit for each lane in which a is less;
/// - part(vector, pivot), which moves the words below the pivot to the first lanes, and returns their number.
template <class Lanes, int patience_each_bit = 2>
class Quicksort {
public:
    using Word = typename Lanes::Word;

    static void sort(Word* words, std::size_t count, const Coding<Word>& given) {
        if (count > 32 && are_all(words, count, words[count / 2])) {
            return;
        }
        const Coding<Word> coding = given;
        const bool coded = coding.changes_keys();
        for (std::size_t i = 0; coded && i < count; ++i) {
            words[i] = coding.code(words[i]);
        }
        if (count <= leaf) {
            Leaves<Lanes>::sort(words, words, count);
        } else if (!std::is_sorted(words, words + count)) {
            std::array<Word, spare_words> spare;
            sort_range(whole(words, count, spare.data()));
        }
        for (std::size_t i = 0; coded && i < count; ++i) {
            words[i] = coding.key(words[i]);
        }
    }

    static void select(Word* words, std::size_t count, Places places, std::uint64_t first) {
        std::array<Word, spare_words> spare;
        select_range(whole(words, count, spare.data()), places, first);
    }

    static std::size_t partition(Word* words, std::size_t count, Word pivot) {
        std::array<Word, spare_words> spare;
        if (count > spare_words) {
            return split_in_place(words, count, pivot, spare.data());
        }
        std::memcpy(spare.data(), words, count * sizeof(Word));
        return split(spare.data(), count, pivot, words);
    }

private:
    using Vector = typename Lanes::Vector;
    static constexpr std::size_t width = Lanes::width;
    static constexpr std::size_t leaf = Leaves<Lanes>::most;

    /// Ranges up to this long are split by turns into a spare array and back, and longer ones in place.
    static constexpr std::size_t spare_words = 8192 / sizeof(Word);

    /// Words from `least` to `most` that lie in `from`, and belong in `home`. For a long range `other` is the spare
    /// array. Once `patience` is used up, pivots halve the range of values, so no input takes more than one further
    /// split for each bit of a word.
    struct Range {
        Word *from, *other, *home;
        std::size_t count;
        Word least, most;
        int patience;

        [[nodiscard]] bool needs_split(std::size_t longest = leaf) const { return count > longest && least < most; }
    };

    static Range whole(Word* words, std::size_t count, Word* spare) {
        return {words,
                spare,
                words,
                count,
                0,
                std::numeric_limits<Word>::max(),
                patience_each_bit * static_cast<int>(std::bit_width(count))};
    }

    static bool are_all(const Word* words, std::size_t count, Word word) {
        auto differences = static_cast<Word>((word ^ words[0]) | (word ^ words[count - 1]));
        for (std::size_t at = 0; differences == 0 && at < count; at += spare_words / 2) {
#pragma GCC unroll 4
            for (std::size_t i = at, end = std::min(at + spare_words / 2, count); i < end; ++i) {
                differences |= static_cast<Word>(word ^ words[i]);
            }
        }
        return differences == 0;
    }

    /// Moves the words below the pivot to the start of `to`, and the others to its end, and returns the number of the
    /// first. Each vector is stored at both ends of the gap between them, and later ones overwrite what does not
    /// belong.
    static std::size_t split(const Word* from, std::size_t count, Word pivot, Word* to) {
        std::size_t left = 0;
        const std::size_t odd = count % width;
        for (std::size_t i = 0; i < odd; ++i) {
            const Word word = from[i];
            to[left] = word;
            to[left + (count - 1 - i)] = word;
            left += word < pivot;
        }
#pragma GCC unroll 4
        for (std::size_t i = odd; i < count; i += width) {
            Vector vector = Leaves<Lanes>::load(from + i);
            const std::size_t below = Lanes::part(vector, pivot);
            Leaves<Lanes>::store(vector, to + left);
            Leaves<Lanes>::store(vector, to + left + (count - width - i));
            left += below;
        }
        return left;
    }

    /// The same in place. Taking some words out opens a gap at each end, and the next are always read from the end
    /// whose gap is narrower.
    static std::size_t split_in_place(Word* words, std::size_t count, Word pivot, Word* spare) {
        constexpr std::size_t rows = width > 1 ? 4 : 8;
        constexpr std::size_t step = rows * width;
        std::array<Vector, rows> held;

#pragma GCC unroll 8
        for (std::size_t r = 0; r < rows; ++r) {
            held[r] = Leaves<Lanes>::load(words + r * width);
        }
        std::memcpy(spare, words + count - step, sizeof held);
        Word* left = words;
        Word* right = words + count;
        Word* next = left + step;
        std::size_t unread = count - 2 * step;
        for (; unread >= step; unread -= step) {
            const std::size_t from_left = 0 - static_cast<std::size_t>(next <= left + step);
            const Word* const from = next + ((unread - step) & ~from_left);
            next += step & from_left;
            // The processor cannot foresee which end comes next.
            os::prefetch(from, (4096 & from_left) - 2048, sizeof held);
            std::array<Vector, rows> fresh;
#pragma GCC unroll 8
            for (std::size_t r = 0; r < rows; ++r) {
                fresh[r] = Leaves<Lanes>::load(from + r * width);
            }
#pragma GCC unroll 8
            for (std::size_t r = 0; r < rows; ++r) {
                const std::size_t below = Lanes::part(held[r], pivot);
                Leaves<Lanes>::store(held[r], left);
                Leaves<Lanes>::store(held[r], right - width);
                left += below;
                right -= width - below;
                held[r] = fresh[r];
            }
        }
#pragma GCC unroll 8
        for (std::size_t r = 0; r < rows; ++r) {
            Leaves<Lanes>::store(held[r], spare + step + r * width);
        }
        std::memcpy(spare + 2 * step, next, sizeof held);
        return (left - words) + split(spare, right - left, pivot, left);
    }

    /// A median of medians of 3^depth words, which lie `step` apart.
    template <int depth>
    [[gnu::always_inline]] static Word middle_of(const Word* words, std::size_t step) {
        if constexpr (depth == 0) {
            return *words;
        } else {
            const Word a = middle_of<depth - 1>(words, 3 * step);
            const Word b = middle_of<depth - 1>(words + step, 3 * step);
            const Word c = middle_of<depth - 1>(words + 2 * step, 3 * step);
            const Word lower = a < b ? a : b;
            const Word upper = a < b ? b : a;
            const Word capped = upper < c ? upper : c;
            return lower < capped ? capped : lower;
        }
    }

    static Word sample_pivot(const Word* words, std::size_t count) {
        if (count >= 2048) {
            return middle_of<3>(words + count / 54, count / 27 - 1 + count / 27 % 2);
        }
        return count >= 96 ? middle_of<2>(words + count / 18, count / 9) : middle_of<1>(words + count / 6, count / 3);
    }

    /// One that leaves few words beside these places.
    static Word pivot_near(const Range& range, Places places, std::uint64_t first) {
        const std::size_t size = std::min(range.count / 32, leaf);
        if (size < 8 || places.back() - places.front() > range.count / 4) {
            return sample_pivot(range.from, range.count);
        }
        std::array<Word, leaf> sample;
        for (std::size_t i = 0, step = (range.count / size - 1) | 1; i < size; ++i) {
            sample[i] = range.from[step / 2 + i * step];
        }
        Leaves<Lanes>::sort(sample.data(), sample.data(), size);
        const bool early = places.back() - first < range.count / 2;
        const auto place = static_cast<double>((early ? places.back() : places.front()) - first);
        return sample[sample_beside(place / static_cast<double>(range.count), size)];
    }

    /// Takes the words below a pivot from the range, and returns theirs.
    [[gnu::always_inline]] static Range take_lesser(Range& range, Word wanted) {
        wanted = --range.patience > 0 ? wanted : static_cast<Word>(range.most - (range.most - range.least) / 2);
        Range lesser = range;
        if (are_all(range.from, range.count, wanted)) {
            range.least = range.most = wanted;
            lesser.count = 0;
            return lesser;
        }
        const Word pivot = std::max(wanted, static_cast<Word>(range.least + 1));
        if (range.count > spare_words) {
            lesser.count = split_in_place(range.home, range.count, pivot, range.other);
            range.from += lesser.count;
        } else {
            lesser.count = split(range.from, range.count, pivot, range.other);
            std::swap(lesser.from, lesser.other);
            range.from = lesser.from + lesser.count;
            range.other = lesser.other + lesser.count;
        }
        lesser.most = static_cast<Word>(pivot - 1);
        range.least = pivot;
        range.home += lesser.count;
        range.count -= lesser.count;
        return lesser;
    }

    static void finish(const Range& range) {
        if (range.least == range.most) {
            std::fill_n(range.home, range.from != range.home ? range.count : 0, range.least);
        } else if (range.count > 0) {
            Leaves<Lanes>::sort(range.from, range.home, range.count);
        }
    }

    // NOLINTBEGIN(misc-no-recursion)
    static void sort_range(Range range) {
        while (range.needs_split()) {
            sort_range(take_lesser(range, sample_pivot(range.from, range.count)));
        }
        finish(range);
    }

    static void select_range(Range range, Places places, std::uint64_t first) {
        while (!places.empty() && range.needs_split(std::max<std::size_t>(leaf / 2, 16))) {
            const Range lesser = take_lesser(range, pivot_near(range, places, first));
            const std::size_t among_lesser = std::ranges::lower_bound(places, first + lesser.count) - places.begin();
            select_range(lesser, places.first(among_lesser), first);
            places = places.subspan(among_lesser);
            first += lesser.count;
        }
        if (!places.empty()) {
            finish(range);
        } else if (range.from != range.home) {
            std::memcpy(range.home, range.from, range.count * sizeof(Word));
        }
    }
    // NOLINTEND(misc-no-recursion)
};

}  // namespace clsort
