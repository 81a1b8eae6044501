// A quicksort that has no branch on a word's value: it splits a vector at a time.
// A file for each instruction set includes this, after the standard headers and after it has set its target.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <utility>

#include "host/vectors/network.hpp"
#include "host/vectors/words.hpp"
#include "os/intrinsics.hpp"

namespace clsort {

/// Besides what RegisterNetwork needs, `Lanes` has:
/// - load(words, count), which fills the lanes from `count` on with ones, and store(vector, words, count);
/// - part(vector, pivot), which moves the words below the pivot to the first lanes, and returns their number.
template <class Lanes, int patience_each_bit = 2>
class Quicksort {
public:
    using Word = typename Lanes::Word;

    static void sort(Word* words, std::size_t count, const Coding<Word>& given) {
        const Coding<Word> coding = given;
        const bool coded = coding.changes_keys();
        for (std::size_t i = 0; coded && i < count; ++i) {
            words[i] = coding.code(words[i]);
        }
        if (count <= leaf) {
            sort_leaf(words, words, count);
        } else if (!std::is_sorted(words, words + count)) {
            std::array<Word, spare_words> spare;
            sort_range({words, spare.data(), words, count, 0, ~Word{0}},
                       patience_each_bit * static_cast<int>(std::bit_width(count)));
        }
        for (std::size_t i = 0; coded && i < count; ++i) {
            words[i] = coding.key(words[i]);
        }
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
    static constexpr std::size_t leaf = 16 * width;

    /// Ranges up to this long are split by turns into a spare array and back, and longer ones in place.
    static constexpr std::size_t spare_words = 8192 / sizeof(Word);

    /// Words from `least` to `most` that lie in `from`, and belong in `home`. For a long range `other` is the spare
    /// array.
    struct Range {
        Word *from, *other, *home;
        std::size_t count;
        Word least, most;
    };

    [[gnu::always_inline]] static Vector load_whole(const Word* words) {
        Vector vector;
        std::memcpy(&vector, words, sizeof vector);
        return vector;
    }

    [[gnu::always_inline]] static void store_whole(Vector vector, Word* words) {
        std::memcpy(words, &vector, sizeof vector);
    }

    template <std::size_t rows>
    [[gnu::noinline]] static void run_network(const Word* from, Word* to, std::size_t count) {
        // All but the smallest network get more words than half their rows hold.
        constexpr std::size_t full = rows > 2 ? rows / 2 : 0;
        const auto held = [count](std::size_t r) { return std::min(count - std::min(count, r * width), width); };
        RegisterNetwork<Lanes, rows> network;
#pragma GCC unroll 16
        for (std::size_t r = 0; r < rows; ++r) {
            network.row[r] = r < full ? load_whole(from + r * width) : Lanes::load(from + r * width, held(r));
        }
        network.sort();
#pragma GCC unroll 16
        for (std::size_t r = 0; r < rows; ++r) {
            r < full ? store_whole(network.row[r], to + r * width)
                     : Lanes::store(network.row[r], to + r * width, held(r));
        }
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
            Vector vector = load_whole(from + i);
            const std::size_t below = Lanes::part(vector, pivot);
            store_whole(vector, to + left);
            store_whole(vector, to + left + (count - width - i));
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
            held[r] = load_whole(words + r * width);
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
                fresh[r] = load_whole(from + r * width);
            }
#pragma GCC unroll 8
            for (std::size_t r = 0; r < rows; ++r) {
                const std::size_t below = Lanes::part(held[r], pivot);
                store_whole(held[r], left);
                store_whole(held[r], right - width);
                left += below;
                right -= width - below;
                held[r] = fresh[r];
            }
        }
#pragma GCC unroll 8
        for (std::size_t r = 0; r < rows; ++r) {
            store_whole(held[r], spare + step + r * width);
        }
        std::memcpy(spare + 2 * step, next, sizeof held);
        return (left - words) + split(spare, right - left, pivot, left);
    }

    static void sort_leaf(const Word* from, Word* to, std::size_t count) {
        if (count > leaf / 2) {
            run_network<16>(from, to, count);
        } else if (count > leaf / 4) {
            run_network<8>(from, to, count);
        } else if (count > leaf / 8) {
            run_network<4>(from, to, count);
        } else {
            run_network<2>(from, to, count);
        }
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

    /// Once `patience` is used up, pivots halve the range of values, so no input takes more than one further split for
    /// each bit of a word.
    // NOLINTNEXTLINE(misc-no-recursion)
    static void sort_range(Range range, int patience) {
        while (range.count > leaf && range.least < range.most) {
            const Word wanted =
                --patience > 0 ? sample_pivot(range.from, range.count) : range.most - (range.most - range.least) / 2;
            if (wanted == range.from[0] && wanted == range.from[range.count - 1] &&
                std::memcmp(range.from, range.from + 1, (range.count - 1) * sizeof(Word)) == 0) {
                range.least = range.most = wanted;
                break;
            }
            const Word pivot = std::max<Word>(wanted, range.least + 1);
            if (range.count > spare_words) {
                const std::size_t below = split_in_place(range.home, range.count, pivot, range.other);
                sort_range({range.home, range.other, range.home, below, range.least, pivot - 1}, patience);
                range = {range.home + below, range.other, range.home + below, range.count - below, pivot, range.most};
                continue;
            }
            const std::size_t below = split(range.from, range.count, pivot, range.other);
            sort_range({range.other, range.from, range.home, below, range.least, pivot - 1}, patience);
            range = {range.other + below, range.from + below, range.home + below, range.count - below, pivot,
                     range.most};
        }
        if (range.least == range.most) {
            std::fill_n(range.home, range.count, range.least);
        } else if (range.count > 0) {
            sort_leaf(range.from, range.home, range.count);
        }
    }
};

}  // namespace clsort
