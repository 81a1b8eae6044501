// The loops of words.hpp. Most are plain, and the compiler vectorises them for the file that includes this.
#pragma once

#include "host/vectors/float_scan.hpp"
#include "host/vectors/quicksort.hpp"

namespace clsort {

/// `Lanes` is as for Quicksort.
template <class Lanes>
struct Loops {
    using Word = typename Lanes::Word;
    using Vector = typename Lanes::Vector;

    /// Calls visit(Stored{}, shift) for keys of this size, which that shift brings to the top of a word.
    template <class Visit>
    [[gnu::always_inline]] static void with_stored(unsigned bytes, Visit visit) {
        if (sizeof(Word) == 8 || bytes == 4) {
            visit(Word{}, 0);
        } else {
            bytes == 2 ? visit(std::uint16_t{}, 16) : visit(std::uint8_t{}, 24);
        }
    }

    template <class KeyAt>
    [[gnu::always_inline]] static void encode_each(KeyAt key_at, int shift, Word* codes, std::size_t count,
                                                   Coding<Word> coding, bool ties) {
        const Word infinity = Coding<Word>::sign - 1 - coding.mantissa;
        const Word quiet_nan = Coding<Word>::sign - 1 - coding.mantissa / 2;
        for (std::size_t i = 0; ties && i < count; ++i) {
            const Word key = key_at(i) << shift;
            const Word magnitude = key & ~Coding<Word>::sign;
            codes[i] = coding.code(magnitude > infinity ? quiet_nan : (magnitude == 0 ? 0 : key)) >> shift;
        }
        for (std::size_t i = 0; !ties && i < count; ++i) {
            codes[i] = coding.code(key_at(i) << shift) >> shift;
        }
    }

    // The compiler vectorises a loop in place only if it can see that the two arrays are one.
    [[gnu::flatten]] static void encode(const std::byte* keys, unsigned bytes, Word* codes, std::size_t count,
                                        Coding<Word> coding, bool ties) {
        if (static_cast<const void*>(keys) == codes) {
            encode_each([codes](std::size_t i) { return codes[i]; }, 0, codes, count, coding, ties);
            return;
        }
        with_stored(bytes, [=](auto stored, int shift) {
            const auto key_at = [keys](std::size_t i) -> Word {
                decltype(stored) key;
                std::memcpy(&key, keys + i * sizeof key, sizeof key);
                return key;
            };
            encode_each(key_at, shift, codes, count, coding, ties);
        });
    }

    [[gnu::flatten]] static void decode(const Word* codes, std::size_t count, Coding<Word> coding, std::byte* keys,
                                        unsigned bytes) {
        if (static_cast<const void*>(keys) == codes) {
            Word* const words = reinterpret_cast<Word*>(keys);
            for (std::size_t i = 0; coding.changes_keys() && i < count; ++i) {
                words[i] = coding.key(words[i]);
            }
            return;
        }
        with_stored(bytes, [=](auto stored, int shift) {
            for (std::size_t i = 0; i < count; ++i) {
                const auto key = static_cast<decltype(stored)>(coding.key(codes[i] << shift) >> shift);
                std::memcpy(keys + i * sizeof key, &key, sizeof key);
            }
        });
    }

    static Extremes<Word> extremes(const Word* words, std::size_t count, Extremes<Word> so_far) {
        Word least = so_far.least;
        Word most = so_far.most;
        for (std::size_t i = 0; i < count; ++i) {
            least = words[i] < least ? words[i] : least;
            most = words[i] > most ? words[i] : most;
        }
        return {least, most};
    }

    /// Marks each index where lesser(T{}, index) is below greater(T{}, index), for a word or a vector as T.
    template <bool inverted = false, class Lesser, class Greater>
    [[gnu::always_inline]] static void mark(std::size_t count, std::uint64_t* bits, Lesser lesser, Greater greater) {
        const auto marks_from = [&](std::size_t first, std::size_t size) {
            std::uint64_t marks = 0;
            std::size_t at = 0;
#pragma GCC unroll 16
            for (; at + Lanes::width <= size; at += Lanes::width) {
                marks |= std::uint64_t{Lanes::below(lesser(Vector{}, first + at), greater(Vector{}, first + at))} << at;
            }
            for (; at < size; ++at) {
                marks |= std::uint64_t{lesser(Word{}, first + at) < greater(Word{}, first + at)} << at;
            }
            return inverted ? marks ^ ~std::uint64_t{0} >> (64 - size) : marks;
        };
        for (std::size_t i = 0; i < count / 64; ++i) {
            bits[i] = marks_from(64 * i, 64);
        }
        if (count % 64 > 0) {
            bits[count / 64] = marks_from(count / 64 * 64, count % 64);
        }
    }

    template <class T>
    [[gnu::always_inline]] static T from(T kind, const void* words, std::size_t index) {
        std::memcpy(&kind, static_cast<const std::byte*>(words) + index * sizeof(Word), sizeof kind);
        return kind;
    }

    [[gnu::flatten]] static void mark_up_to(const void* words, std::size_t count, Word limit, std::uint64_t* bits) {
        mark<true>(
            count, bits, [=](auto zero, std::size_t /*at*/) { return zero + limit; },
            [=](auto zero, std::size_t at) { return from(zero, words, at); });
    }

    [[gnu::flatten]] static void mark_falls(const void* words, std::size_t count, std::uint64_t* bits) {
        mark(
            count, bits, [=](auto zero, std::size_t at) { return from(zero, words, at + 1); },
            [=](auto zero, std::size_t at) { return from(zero, words, at); });
    }

    [[gnu::flatten]] static void mark_changes(const void* words, std::size_t count, Word low_bits,
                                              std::uint64_t* bits) {
        mark(
            count, bits, [=](auto zero, std::size_t /*at*/) { return zero + low_bits; },
            [=](auto zero, std::size_t at) { return from(zero, words, at) ^ from(zero, words, at + 1); });
    }

    static std::size_t sift(const Word* words, std::size_t count, Extremes<Word> window, WindowTally& tally,
                            Word* inside) {
        std::array<Word, 3> sums{};
        for (std::size_t i = 0; i < count; ++i) {
            sums[0] += words[i] < window.least;
            sums[1] += words[i] <= window.least;
            sums[2] += words[i] <= window.most;
        }
        // Counted from the window's first inner value, the inner words are those below its width.
        const Word first = window.least + 1;
        const Word width = window.least < window.most ? window.most - first : 0;
        std::size_t found = 0;
        std::size_t at = 0;
        for (; at + Lanes::width <= count; at += Lanes::width) {
            Vector vector;
            std::memcpy(&vector, words + at, sizeof vector);
            vector -= first;
            const std::size_t more = Lanes::part(vector, width);
            vector += first;
            std::memcpy(inside + found, &vector, sizeof vector);
            found += more;
        }
        for (; at < count; ++at) {
            inside[found] = words[at];
            found += words[at] - first < width;
        }
        tally.below_low += sums[0];
        tally.up_to_low += sums[1];
        tally.below_high += window.least < window.most ? sums[1] + found : sums[0];
        tally.up_to_high += sums[2];
        return found;
    }

    static void find_buckets(const Word* __restrict words, std::size_t count, BucketMap<Word> map,
                             BucketNumber* __restrict buckets) {
        const std::uint32_t* __restrict const cells = map.cells;
        const Word in_cell = (Word{1} << map.cell_shift) - 1;
        for (std::size_t i = 0; i < count; ++i) {
            const Word capped = words[i] < map.range.most ? words[i] : map.range.most;
            const Word offset = (capped > map.range.least ? capped : map.range.least) - map.range.least;
            const std::uint32_t cell = cells[static_cast<std::int32_t>(offset >> map.cell_shift)];
            buckets[i] = static_cast<BucketNumber>((cell >> 8) + ((offset & in_cell) >> Word{cell & 0xFF}));
        }
    }

    template <class Sort = Quicksort<Lanes>>
    static constexpr WordLoops<Word> table() noexcept {
        // Every 64-bit processor has vectors of 16 bytes.
        using Scan = FloatScan<FloatOf<Word>, std::max<std::size_t>(sizeof(Vector), 16)>;
        return {Sort::sort,   Leaves<Lanes>::template sort_rows<Sort>,
                Sort::select, Sort::partition,
                encode,       decode,
                extremes,     mark_up_to,
                mark_falls,   mark_changes,
                sift,         find_buckets,
                Scan::scan};
    }
};

}  // namespace clsort
