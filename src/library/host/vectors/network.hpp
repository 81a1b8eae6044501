// A sorting network for up to 16 vectors, all in registers. kernels/vector/Network.h is its twin, and explains it.
#pragma once

#include <array>
#include <cstddef>
#include <utility>

#include "kernels/core/Networks.h"

namespace clsort {

/// `Lanes` gives a `Vector` of `width` words. With a width of 1 that may be a plain word.
template <class Lanes, std::size_t rows>
class RegisterNetwork {
public:
    using Vector = typename Lanes::Vector;

    /// Afterwards the words are in order, row after row.
    [[gnu::always_inline]] void sort() {
        sort_columns();
        if constexpr (width > 1) {
            merge_columns<1>();
            transpose<rows>();
        }
    }

    /// Sorts each lane by itself.
    [[gnu::always_inline]] void sort_columns() {
        // NOLINTBEGIN(bugprone-macro-parentheses)
#define CLSORT_ORDER(a, b) order(row[a], row[b]);
        // NOLINTEND(bugprone-macro-parentheses)
        if constexpr (rows == 2) {
            SORT_2(CLSORT_ORDER, 0);
        } else if constexpr (rows == 4) {
            SORT_4(CLSORT_ORDER, 0)
        } else if constexpr (rows == 8) {
            SORT_8(CLSORT_ORDER, 0)
        } else {
            SORT_16(CLSORT_ORDER)
        }
#undef CLSORT_ORDER
    }

    std::array<Vector, rows> row;

private:
    static constexpr std::size_t width = Lanes::width;

    [[gnu::always_inline]] static void order(Vector& a, Vector& b) {
        Lanes::order(a, b);
    }

    /// Lane i of the result is lane source(i) of `a` followed by `b`.
    template <auto source, std::size_t... lane>
    [[gnu::always_inline]] static Vector mix(Vector a, Vector b, std::index_sequence<lane...> /*lanes*/) {
        return Lanes::template shuffle<source(lane)...>(a, b);
    }

    template <auto source>
    [[gnu::always_inline]] static Vector mix(Vector a, Vector b) {
        return mix<source>(a, b, std::make_index_sequence<width>{});
    }

    /// Of lane i ^ swapped, in `b` if i has the bit `chooser`.
    template <std::size_t chooser, std::size_t swapped_in_a, std::size_t swapped_in_b>
    static constexpr std::size_t either(std::size_t i) {
        return (i & chooser) != 0 ? width + (i ^ swapped_in_b) : i ^ swapped_in_a;
    }

    template <std::size_t first>
    static constexpr std::size_t by_turns(std::size_t i) {
        return first + i / 2 + i % 2 * width;
    }

    /// Regroups two rows so that lanes `distance` apart face each other. Doing it again undoes it.
    template <std::size_t distance>
    [[gnu::always_inline]] static void face(Vector& a, Vector& b) {
        const Vector lower = mix<either<distance, 0, distance>>(a, b);
        b = mix<either<distance, distance, 0>>(a, b);
        a = lower;
    }

    /// Where a word has got to after face() at each distance from this one down to 1.
    template <std::size_t distance, std::size_t which_row>
    static constexpr std::size_t after_facing(std::size_t i) {
        const std::size_t moved = i & (2 * distance - 1);
        return (i - moved) + (which_row * distance + moved / 2) + moved % 2 * width;
    }

    /// Orders the lanes that are `distance` apart, then half that, and so on.
    template <std::size_t distance, std::size_t first = distance>
    [[gnu::always_inline]] static void order_lanes(Vector& a, Vector& b) {
        face<distance>(a, b);
        order(a, b);
        if constexpr (distance > 1) {
            order_lanes<distance / 2, first>(a, b);
        } else {
            const Vector earlier = mix<after_facing<first, 0>>(a, b);
            b = mix<after_facing<first, 1>>(a, b);
            a = earlier;
        }
    }

    /// Merges sorted blocks of `columns` columns in pairs, and then the blocks that this makes.
    template <std::size_t columns>
    [[gnu::always_inline]] void merge_columns() {
        constexpr std::size_t mirror = 2 * columns - 1;
#pragma GCC unroll 8
        for (std::size_t r = 0; r < rows / 2; ++r) {
            Vector least = row[r];
            Vector greatest = mix<either<0, mirror, 0>>(row[rows - 1 - r], row[rows - 1 - r]);
            order(least, greatest);
            row[r] = mix<either<columns, 0, 0>>(least, greatest);
            row[rows - 1 - r] = mix<either<columns, mirror, mirror>>(least, greatest);
        }
        if constexpr (columns > 1) {
#pragma GCC unroll 8
            for (std::size_t r = 0; r < rows; r += 2) {
                order_lanes<columns / 2>(row[r], row[r + 1]);
            }
        }
        order_rows<rows / 2>();
        if constexpr (2 * columns < width) {
            merge_columns<2 * columns>();
        }
    }

    template <std::size_t distance>
    [[gnu::always_inline]] void order_rows() {
#pragma GCC unroll 8
        for (std::size_t pair = 0; pair < rows / 2; ++pair) {
            const std::size_t r = 2 * pair - pair % distance;
            order(row[r], row[r + distance]);
        }
        if constexpr (distance > 1) {
            order_rows<distance / 2>();
        }
    }

    /// Interleaves the first half of the words with the second, log2(left) times.
    template <std::size_t left>
    [[gnu::always_inline]] void transpose() {
        const std::array<Vector, rows> old = row;
#pragma GCC unroll 8
        for (std::size_t r = 0; r < rows / 2; ++r) {
            row[2 * r] = mix<by_turns<0>>(old[r], old[r + rows / 2]);
            row[2 * r + 1] = mix<by_turns<width / 2>>(old[r], old[r + rows / 2]);
        }
        if constexpr (left > 2) {
            transpose<left / 2>();
        }
    }
};

}  // namespace clsort
