// Sorts as many words as the registers hold.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>

#include "host/vectors/network.hpp"
#include "host/vectors/words.hpp"

namespace clsort {

/// Besides what RegisterNetwork needs, `Lanes` has load(words, count), which fills the lanes from `count` on with ones,
/// and store(vector, words, count).
template <class Lanes>
class Leaves {
public:
    using Word = typename Lanes::Word;
    using Vector = typename Lanes::Vector;
    static constexpr std::size_t width = Lanes::width;
    static constexpr std::size_t most = 16 * width;

    [[gnu::always_inline]] static Vector load(const Word* words) {
        Vector vector;
        std::memcpy(&vector, words, sizeof vector);
        return vector;
    }

    [[gnu::always_inline]] static void store(Vector vector, Word* words) { std::memcpy(words, &vector, sizeof vector); }

    static void sort(const Word* from, Word* to, std::size_t count) {
        if (count > most / 2) {
            run_network<16>(from, to, count);
        } else if (count > most / 4) {
            run_network<8>(from, to, count);
        } else if (count > most / 8) {
            run_network<4>(from, to, count);
        } else {
            run_network<2>(from, to, count);
        }
    }

    /// Short rows go side by side, each in a lane. `Sort` takes any others.
    template <class Sort>
    static void sort_rows(Word* words, std::size_t length, std::size_t rows) {
        if (length > 16 || width == 1 || 2 * rows < width) {
            for (std::size_t row = 0; row < rows; ++row) {
                Sort::sort(words + row * length, length, {});
            }
        } else if (length > 8) {
            sort_in_lanes<16>(words, length, rows);
        } else if (length > 4) {
            sort_in_lanes<8>(words, length, rows);
        } else if (length > 1) {
            sort_in_lanes<4>(words, length, rows);
        }
    }

private:
    template <std::size_t rows>
    [[gnu::noinline]] static void run_network(const Word* from, Word* to, std::size_t count) {
        // All but the smallest network get more words than half their rows hold.
        constexpr std::size_t full = rows > 2 ? rows / 2 : 0;
        const auto held = [count](std::size_t r) { return std::min(count - std::min(count, r * width), width); };
        RegisterNetwork<Lanes, rows> network;
#pragma GCC unroll 16
        for (std::size_t r = 0; r < rows; ++r) {
            network.row[r] = (r < full ? load(from + r * width) : Lanes::load(from + r * width, held(r))) ^ Lanes::bias;
        }
        network.sort();
#pragma GCC unroll 16
        for (std::size_t r = 0; r < rows; ++r) {
            const Vector sorted = network.row[r] ^ Lanes::bias;
            r < full ? store(sorted, to + r * width) : Lanes::store(sorted, to + r * width, held(r));
        }
    }

    /// All rows are turned first, since a vector cannot be loaded quickly from words that were just stored.
    template <std::size_t longest>
    [[gnu::noinline]] static void sort_in_lanes(Word* words, std::size_t length, std::size_t rows) {
        alignas(64) std::array<Word, batch_words + longest * width> turned;
        const std::size_t lanes = (rows + width - 1) / width * width;
        for (std::size_t i = 0; i < length; ++i) {
            store(Vector{}, &turned[(i + 1) * lanes - width]);
#pragma GCC unroll 4
            for (std::size_t row = 0; row < rows; ++row) {
                turned[i * lanes + row] = words[row * length + i];
            }
        }
        for (std::size_t lane = 0; lane < lanes; lane += width) {
            RegisterNetwork<Lanes, longest> network;
#pragma GCC unroll 16
            for (std::size_t i = 0; i < longest; ++i) {
                network.row[i] = (i < length ? load(&turned[i * lanes + lane]) : ~Vector{}) ^ Lanes::bias;
            }
            network.sort_columns();
#pragma GCC unroll 16
            for (std::size_t i = 0; i < longest; ++i) {
                if (i < length) {
                    store(network.row[i] ^ Lanes::bias, &turned[i * lanes + lane]);
                }
            }
        }
        for (std::size_t i = 0; i < length; ++i) {
#pragma GCC unroll 4
            for (std::size_t row = 0; row < rows; ++row) {
                words[row * length + i] = turned[i * lanes + row];
            }
        }
    }
};

}  // namespace clsort
