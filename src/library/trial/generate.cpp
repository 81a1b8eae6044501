// Each key depends on the seed and its index alone, so keys are made in parallel. Floating-point steps
// use only operations that IEEE 754 rounds exactly, and the build forbids fusing them.
#include "trial/generate.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <vector>

#include "base/parallel.hpp"
#include "jobs/job.hpp"
#include "jobs/plain_order.hpp"
#include "trial/draws.hpp"
#include "trial/real_keys.hpp"

namespace clsort {
namespace {

constexpr std::uint64_t all_ones = ~std::uint64_t{0};

void number_values(HostArray& values) {
    const unsigned bytes = values.element_bytes();
    parallel_ranges(values.size(), light_grain, [&](std::uint64_t begin, std::uint64_t end) {
        for (std::uint64_t index = begin; index < end; ++index) {
            if (is_machine_word(bytes)) {
                values.set(index, index << 32 | index);
            }
            for (unsigned at = 0; !is_machine_word(bytes) && at < bytes; at += 8) {
                const std::uint64_t word = index + at * 0x0101010101010101;
                std::memcpy(values.data() + index * bytes + at, &word, std::min(bytes - at, 8U));
            }
        }
    });
}

/// The key that lies `word` / 2^64 of the way through the type's integers, or through [0, 1).
std::uint64_t key_at(KeyType type, std::uint64_t word) {
    if (!type.is_float()) {
        return KeyOrder{type, false}.key(word >> (64 - type.bits()));
    }
    const unsigned precision = type.mantissa_bits + 1;
    return float_key(
        type, static_cast<double>(word >> (64 - precision)) / static_cast<double>(std::uint64_t{1} << precision));
}

std::uint64_t uniform(const KeyDraw& draw) {
    return key_at(draw.type, Stream{draw}.word());
}

/// Standard normal floats; integers about the middle of the type, with a sixteenth of it as deviation.
std::uint64_t normal(const KeyDraw& draw) {
    Stream stream{draw};
    while (true) {
        const double x = stream.signed_unit();
        const double y = stream.signed_unit();
        const double radius = x * x + y * y;
        if (radius > 0 && radius < 1) {
            const double z = x * std::sqrt(std::max(-2 * logarithm(radius) / radius, 0.0));
            if (draw.type.is_float()) {
                return float_key(draw.type, z);
            }
            const auto offset = static_cast<std::int64_t>(std::clamp(z, -7.9, 7.9) * 0x1p60);
            return key_at(draw.type, (static_cast<std::uint64_t>(offset) ^ i64.sign()) + (stream.word() >> 54));
        }
    }
}

/// Whole numbers from 1 to 2^24 - 1 (less in small types), each in proportion to its inverse.
std::uint64_t zipf(const KeyDraw& draw) {
    return whole_number(draw.type, Stream{draw}.zipf(std::min(24U, draw.type.bits() - 1)));
}

std::uint64_t sorted(const KeyDraw& draw) {
    const std::uint64_t step = all_ones / draw.count;
    return key_at(draw.type, draw.index * step + (Stream{draw}.word() >> 32) * (step >> 32));
}

std::uint64_t reversed(const KeyDraw& draw) {
    return sorted({draw.type, draw.seed, draw.count - 1 - draw.index, draw.count});
}

/// One key in a hundred is uniform instead.
std::uint64_t nearly_sorted(const KeyDraw& draw) {
    return Stream{~draw.seed, draw.index}.word() % 100 == 0 ? uniform(draw) : sorted(draw);
}

template <unsigned Values>
std::uint64_t one_of(const KeyDraw& draw) {
    return key_at(draw.type, Stream{~draw.seed, Stream{draw}.word() % Values}.word());
}

std::uint64_t low_entropy(const KeyDraw& draw) {
    Stream stream{draw};
    std::uint64_t word = all_ones;
    for (int i = 0; i < 4; ++i) {
        word &= stream.word();
    }
    return draw.type.is_float() ? key_at(draw.type, word) : word;
}

std::uint64_t organ_pipe(const KeyDraw& draw) {
    return sorted({draw.type, draw.seed, std::min(draw.index, draw.count - 1 - draw.index), (draw.count + 1) / 2});
}

/// The lower half of the bits vary, and one key in the middle is the greatest there is.
std::uint64_t outlier(const KeyDraw& draw) {
    const std::uint64_t code = draw.type.sign() + (Stream{draw}.word() >> (64 - draw.type.bits() / 2));
    return KeyOrder{draw.type, false}.key(draw.index == draw.count / 2 ? draw.type.mask() : code);
}

/// Nanoseconds, or seconds in 32 bits: events in bursts of 4096, logged a little out of order.
std::uint64_t timestamps(const KeyDraw& draw) {
    const std::uint64_t tick = draw.index + Stream{draw}.word() % 256;
    const std::uint64_t milliseconds = 1'700'000'000'000 + tick / 4096 * 60'000 + tick % 4096;
    const std::uint64_t nanoseconds = milliseconds * 1'000'000 + Stream{draw}.word() % 1000;
    return whole_number(draw.type, draw.type.bytes == 8 ? nanoseconds : milliseconds / 1000);
}

/// Clusters within clusters: each quarter of the key takes one of few values, and the last any.
std::uint64_t clustered(const KeyDraw& draw) {
    Stream stream{draw};
    const unsigned quarter = draw.type.bits() / 4;
    std::uint64_t key = 0;
    for (const unsigned choices : {3U, 23U, 101U}) {
        key = key << quarter | Stream{~draw.seed, stream.word() % choices}.word() >> (64 - quarter);
    }
    return key << quarter | stream.word() >> (64 - quarter);
}

/// One key fills the array, but for a single other one that lies `step` codes from it.
template <int step>
std::uint64_t rare(const KeyDraw& draw) {
    const KeyOrder order{draw.type, false};
    const bool is_rare = draw.index == Stream{~draw.seed, 0}.word() % draw.count;
    return order.key(order.code(whole_number(draw.type, 1)) + (is_rare ? step : 0));
}

/// A number of up to `bits` bits, with each number of digits equally likely.
std::uint64_t of_any_length(Stream& stream, unsigned bits) {
    return (stream.word() | i64.sign()) >> (63 - stream.word() % bits);
}

/// However far a sort narrows the range, most keys that are left lie at its low end.
std::uint64_t every_scale(const KeyDraw& draw) {
    Stream stream{draw};
    return of_any_length(stream, draw.type.bits() - 1);
}

/// One key in a thousand lies at any distance from the common one, on either side.
std::uint64_t needles(const KeyDraw& draw) {
    Stream stream{draw};
    const std::uint64_t common = draw.type.sign() + (Stream{~draw.seed, 0}.word() >> (66 - draw.type.bits()));
    const std::uint64_t distance = stream.word() % 1000 == 0 ? of_any_length(stream, draw.type.bits() - 2) : 0;
    return KeyOrder{draw.type, false}.key(stream.word() % 2 == 0 ? common + distance : common - distance);
}

/// Clusters within clusters at every depth: each four bits take one of two values, far apart.
std::uint64_t nested(const KeyDraw& draw) {
    Stream stream{draw};
    std::uint64_t key = 0;
    for (unsigned at = 0; at < draw.type.bits(); at += 4) {
        key = key << 4 | (stream.word() % 8 == 0 ? 13 : 2);
    }
    return key;
}

/// Stretches of 5000 keys, each all equal, rising or falling, which overlap in their values.
std::uint64_t runs(const KeyDraw& draw) {
    constexpr std::uint64_t length = 5000;
    Stream run{~draw.seed, draw.index / length};
    const std::uint64_t step = (run.word() % 3 - 1) * (run.word() >> 16);
    return key_at(draw.type, (run.word() >> 1) + (i64.sign() >> 1) + draw.index % length * step);
}

/// Every bit pattern, so floats include NaNs, infinities and subnormals.
std::uint64_t any_bits(const KeyDraw& draw) {
    return Stream{draw}.word();
}

}  // namespace

const std::array<Distribution, 29> distributions{{
    {"uniform", uniform},
    {"normal", normal},
    {"zipf", zipf},
    {"sorted", sorted},
    {"reversed", reversed},
    {"nearly-sorted", nearly_sorted},
    {"few-unique", one_of<16>},
    {"equal", one_of<1>},
    {"low-entropy", low_entropy},
    {"two-values", one_of<2>},
    {"organ-pipe", organ_pipe},
    {"outlier", outlier},
    {"timestamps", timestamps},
    {"clustered", clustered},
    {"any-bits", any_bits},
    {"rare-low", rare<-1>},
    {"rare-high", rare<1>},
    {"needles", needles},
    {"nested", nested},
    {"every-scale", every_scale},
    {"runs", runs},
    {"splats", real_keys::splats, u64},
    {"depths", real_keys::depths, f32},
    {"morton30", real_keys::morton30, u32},
    {"morton63", real_keys::morton63, u64},
    {"cells", real_keys::cells, u32},
    {"edges", real_keys::edges, u64},
    {"tokens", real_keys::tokens, u32},
    {"experts", real_keys::experts, u32},
}};

HostData generate(const Request& request, const Distribution& distribution, std::uint64_t seed) {
    HostData data = allocate_operands(request);
    const auto blank = [](const Use& use, HostArray& array) {
        std::ranges::fill(array.span().first(use.read ? 0 : use.bytes()), std::byte{0xFF});
    };
    for_operands(blank, operands_of(request), data);
    if (request.has_records()) {
        number_values(data.keys);
    }
    parallel_ranges(request.count, light_grain, [&](std::uint64_t begin, std::uint64_t end) {
        const std::size_t more = request.more_count();
        for (std::uint64_t index = begin; index < end; ++index) {
            for (std::size_t number = 0; number <= more; ++number) {
                const KeyDraw draw{request.field(number).type, number > 0 ? mix_bits(seed + number) : seed, index,
                                   request.count};
                set_plain_key(request, data, index, distribution.key(draw), number);
            }
        }
    });
    if (operands_of(request).values.read) {
        number_values(data.values);
    }
    if (request.live_bytes > 0) {
        data.live_count.set(0, request.count);
    }
    fit_input(request, data);
    return data;
}

HostArray generate_offsets(std::uint64_t count, std::uint64_t length, std::uint64_t seed) {
    constexpr std::uint64_t longest = 1 << 20;
    Stream stream{seed, count};
    std::vector<std::uint64_t> offsets{0};
    while (offsets.back() < count) {
        const std::uint64_t drawn = std::min((std::uint64_t{1} << 32) / ((stream.word() >> 32) + 1), longest);
        offsets.push_back(std::min(offsets.back() + (length > 0 ? length : drawn), count));
    }
    HostArray array{offsets.size(), index_bytes(count + 1)};
    for (std::size_t i = 0; i < offsets.size(); ++i) {
        array.set(i, offsets[i]);
    }
    return array;
}

}  // namespace clsort
