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

    static void encode(const std::byte* keys, Word* codes, std::size_t count, Coding<Word> coding, bool ties) {
        const auto encode_each = [&](auto key_at) {
            const Word infinity = Coding<Word>::sign - 1 - coding.mantissa;
            const Word quiet_nan = Coding<Word>::sign - 1 - coding.mantissa / 2;
            for (std::size_t i = 0; ties && i < count; ++i) {
                const Word key = key_at(i);
                const Word magnitude = key & ~Coding<Word>::sign;
                codes[i] = coding.code(magnitude > infinity ? quiet_nan : (magnitude == 0 ? 0 : key));
            }
            for (std::size_t i = 0; !ties && i < count; ++i) {
                codes[i] = coding.code(key_at(i));
            }
        };
        // The compiler vectorises a loop in place only if it can see that the two are one.
        if (static_cast<const void*>(keys) == codes) {
            encode_each([codes](std::size_t i) { return codes[i]; });
        } else {
            encode_each([keys](std::size_t i) {
                Word key;
                std::memcpy(&key, keys + i * sizeof key, sizeof key);
                return key;
            });
        }
    }

    static void decode(Word* words, std::size_t count, Coding<Word> coding) {
        for (std::size_t i = 0; i < count; ++i) {
            words[i] = coding.key(words[i]);
        }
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

    static std::size_t find_up_to(const Word* words, std::size_t count, Word limit, std::uint16_t* places) {
        std::size_t found = 0;
        for (std::size_t at = 0; at < count; at += Lanes::width) {
            const std::size_t end = at + Lanes::width < count ? at + Lanes::width : count;
            if (end - at == Lanes::width && limit != ~Word{0}) {
                Vector vector;
                std::memcpy(&vector, words + at, sizeof vector);
                if (Lanes::part(vector, limit + 1) == 0) {
                    continue;
                }
            }
            for (std::size_t i = at; i < end; ++i) {
                places[found] = static_cast<std::uint16_t>(i);
                found += words[i] <= limit;
            }
        }
        return found;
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
        return {Sort::sort, Sort::partition, encode, decode, extremes, find_up_to, sift, find_buckets, Scan::scan};
    }
};

}  // namespace clsort
