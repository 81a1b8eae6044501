// Scans floats in the order that kernels/jobs/scan/Sums.h fixes.
#pragma once

#include <array>
#include <cstring>
#include <limits>
#include <utility>

#include "host/vectors/words.hpp"

namespace clsort {

template <class Float, std::size_t bytes>
class FloatScan {
public:
    static void scan(const std::byte* keys, std::byte* sums, std::size_t count, bool inclusive,
                     BlockSums<Float>& blocks) {
        Vector previous = blocks.total() - Vector{};
        const std::size_t whole = count * sizeof(Float) / sizeof(Run);
        for (std::size_t i = 0; i < whole; ++i) {
            scan_run(keys + i * sizeof(Run), sums + i * sizeof(Run), i, inclusive, previous, blocks);
        }
        if (const std::size_t rest = count * sizeof(Float) % sizeof(Run); rest > 0) {
            Run padded;
            for (Vector& vector : padded.vectors) {
                vector = -Vector{};
            }
            auto* const place = reinterpret_cast<std::byte*>(&padded);
            std::memcpy(place, keys + whole * sizeof(Run), rest);
            scan_run(place, place, whole, inclusive, previous, blocks);
            std::memcpy(sums + whole * sizeof(Run), place, rest);
        }
    }

private:
    // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from an alias.
    typedef Float Vector __attribute__((vector_size(bytes)));
    static constexpr std::size_t width = bytes / sizeof(Float);
    static constexpr std::size_t held = 8;
    using EachLane = std::make_index_sequence<width>;

    /// What the registers hold at once.
    struct Run {
        Vector vectors[held];  // NOLINT(modernize-avoid-c-arrays): a template's argument would lose the attribute.
    };

    /// Blocks of `size` lanes have their running sums already.
    template <std::size_t size, std::size_t... lane>
    [[gnu::always_inline]] static Vector running_sums(Vector x, std::index_sequence<lane...> lanes) {
        if constexpr (size == width) {
            return x;
        } else {
            const Vector blocks{x[(lane | size) / size * size - 1]...};
            const Vector due{((lane & size) != 0 ? Float{1} : Float{0})...};
            return running_sums<2 * size>(due != 0 ? x + blocks : x, lanes);
        }
    }

    template <std::size_t... lane>
    [[gnu::always_inline]] static Vector shifted(Vector previous, Vector x, std::index_sequence<lane...> /*lanes*/) {
        return Vector{(lane == 0 ? previous : x)[(lane + width - 1) % width]...};
    }

    [[gnu::always_inline]] static void scan_run(const std::byte* keys, std::byte* sums, std::size_t index,
                                                bool inclusive, Vector& previous, BlockSums<Float>& blocks) {
        Run run;
#pragma GCC unroll 8
        for (std::size_t i = 0; i < held; ++i) {
            Vector x;
            std::memcpy(&x, keys + i * bytes, bytes);
            run.vectors[i] = running_sums<1>(x, EachLane{});
        }
#pragma GCC unroll 3
        for (std::size_t size = 1; size < held; size *= 2) {
#pragma GCC unroll 8
            for (std::size_t i = size; i < held; i = (i + 1) | size) {
                run.vectors[i] += run.vectors[i / size * size - 1][width - 1];
            }
        }
        const Float own = run.vectors[held - 1][width - 1];
        for (unsigned block = blocks.size; block > 0; --block) {
#pragma GCC unroll 8
            for (Vector& x : run.vectors) {
                x += blocks.sums[block - 1];
            }
        }
        blocks.add(own, index);
#pragma GCC unroll 8
        for (std::size_t i = 0; i < held; ++i) {
            Vector x = inclusive ? run.vectors[i] : shifted(previous, run.vectors[i], EachLane{});
            previous = run.vectors[i];
            x = x == x ? x : std::numeric_limits<Float>::quiet_NaN() - Vector{};  // NOLINT(misc-redundant-expression)
            std::memcpy(sums + i * bytes, &x, bytes);
        }
    }
};

}  // namespace clsort
