#include "trial/real_keys.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "trial/draws.hpp"

namespace clsort::real_keys {
namespace {

using Point = std::array<double, 3>;

/// A number of `bits` bits, as a key of the draw's type.
std::uint64_t narrowed(const KeyDraw& draw, std::uint64_t number, unsigned bits) {
    const unsigned room = draw.type == f16 ? 15 : draw.type.bits();
    return whole_number(draw.type, number >> (bits - std::min(bits, room)));
}

/// A point in the unit cube, on one of 300 thin shells. Their radii and their numbers of points each vary thirty-fold.
Point scene_point(std::uint64_t seed, std::uint64_t index) {
    constexpr double log_30 = 3.4011973816621555;
    Stream stream{seed, index};
    Stream shell{~seed, static_cast<std::uint64_t>(300 * logarithm(1 + 29 * stream.unit()) / log_30)};
    const auto octave = static_cast<int>(shell.word() % 5);
    const double radius = std::ldexp(0.003 + 0.003 * shell.unit(), octave) * (1 + 0.01 * stream.signed_unit());
    while (true) {
        Point point{stream.signed_unit(), stream.signed_unit(), stream.signed_unit()};
        const double square = point[0] * point[0] + point[1] * point[1] + point[2] * point[2];
        if (square > 0 && square < 1) {
            const double scale = radius / std::sqrt(square);
            for (double& axis : point) {
                axis = 0.1 + 0.8 * shell.unit() + axis * scale;
            }
            return point;
        }
    }
}

/// The camera looks along the last axis, from half a side away.
float depth_of(const Point& point) {
    return static_cast<float>(0.5 + point[2]);
}

/// Puts two zeros before each of 21 bits.
std::uint64_t spread_bits(std::uint64_t bits) {
    std::uint64_t spread = 0;
    for (unsigned bit = 0; bit < 21; ++bit) {
        spread |= (bits >> bit & 1) << 3 * bit;
    }
    return spread;
}

std::uint64_t morton_code(const KeyDraw& draw) {
    std::uint64_t code = 0;
    for (const double axis : scene_point(draw.seed, draw.index)) {
        code = code << 1 | spread_bits(static_cast<std::uint64_t>(axis * 0x1p21));
    }
    return code;
}

/// A permutation of the numbers of `bits` bits, which the seed chooses.
std::uint64_t shuffled(std::uint64_t number, unsigned bits, std::uint64_t seed) {
    const std::uint64_t mask = (std::uint64_t{1} << bits) - 1;
    Stream stream{~seed, bits};
    for (int round = 0; round < 3; ++round) {
        const std::uint64_t word = stream.word();
        number = (number * (word | 1) + (word >> 32)) & mask;
        number ^= number >> bits / 2;
    }
    return number;
}

}  // namespace

std::uint64_t splats(const KeyDraw& draw) {
    constexpr std::uint64_t columns = 120;
    constexpr std::uint64_t rows = 68;
    const Point point = scene_point(draw.seed, draw.index / 4);
    const auto project = [&](double axis, std::uint64_t tiles) {
        return static_cast<std::uint64_t>((0.5 + 0.5 * (axis - 0.5) / depth_of(point)) *
                                          static_cast<double>(tiles - 1));
    };
    const std::uint64_t column = project(point[0], columns) + draw.index % 2;
    const std::uint64_t row = project(point[1], rows) + draw.index / 2 % 2;
    return narrowed(draw, (row * columns + column) << 32 | std::bit_cast<std::uint32_t>(depth_of(point)), 45);
}

std::uint64_t depths(const KeyDraw& draw) {
    const float depth = depth_of(scene_point(draw.seed, draw.index));
    return draw.type.is_float() ? float_key(draw.type, depth) : narrowed(draw, std::bit_cast<std::uint32_t>(depth), 30);
}

std::uint64_t morton30(const KeyDraw& draw) {
    return narrowed(draw, morton_code(draw) >> 33, 30);
}

std::uint64_t morton63(const KeyDraw& draw) {
    return narrowed(draw, morton_code(draw), 63);
}

std::uint64_t cells(const KeyDraw& draw) {
    constexpr std::uint64_t all = 1 << 21;
    Stream stream{draw};
    // The particles thin out towards the top of the grid.
    const double share = (static_cast<double>(draw.index) + stream.unit()) / static_cast<double>(draw.count);
    std::uint64_t cell = std::min(static_cast<std::uint64_t>(share * (1 + share) / 2 * all), all - 1);
    if (const std::uint64_t move = stream.word() % 24; move < 6) {
        const std::uint64_t step = std::uint64_t{1} << 7 * (move / 2);
        const std::uint64_t along = cell / step % 128;
        cell = (move % 2 == 0 && along > 0) || along == 127 ? cell - step : cell + step;
    }
    return narrowed(draw, cell, 21);
}

// Each bit of the two nodes picks a quarter of the adjacency matrix, with chances of 0.57, 0.19, 0.19 and 0.05.
std::uint64_t edges(const KeyDraw& draw) {
    constexpr unsigned node_bits = 22;
    Stream stream{draw};
    std::uint64_t source = 0;
    std::uint64_t target = 0;
    for (unsigned bit = 0; bit < node_bits; ++bit) {
        const std::uint64_t percent = (stream.word() >> 32) * 100 >> 32;
        source = 2 * source + static_cast<unsigned>(percent >= 76);
        target = 2 * target + static_cast<unsigned>(percent - 57 < 19) + static_cast<unsigned>(percent >= 95);
    }
    return narrowed(draw, source << node_bits | target, 2 * node_bits);
}

std::uint64_t tokens(const KeyDraw& draw) {
    return narrowed(draw, shuffled(Stream{draw}.zipf(17), 17, draw.seed), 17);
}

std::uint64_t experts(const KeyDraw& draw) {
    const double chance = Stream{draw}.unit();
    return narrowed(draw, shuffled(static_cast<std::uint64_t>(256 * chance * chance), 8, draw.seed), 8);
}

}  // namespace clsort::real_keys
