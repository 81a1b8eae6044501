#include "native/interpolation.hpp"

#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <optional>

namespace clsort::python {
namespace {

using namespace kernels;

#ifdef __SIZEOF_INT128__
/// The key nearest to a magnitude of 33 bits or more, and a little beyond if it is `inexact`.
ulong nearest_key(ulong magnitude, bool inexact, int exponent, bool negative, Format format) {
    const std::array<Long, 3> parts{inexact ? 1 : 0, static_cast<uint>(magnitude), static_cast<Long>(magnitude >> 32)};
    return with_sign(round_sum(parts.data(), 3, exponent - 32, format), negative, format);
}

/// The leading 64 bits of the weight of the upper key, and of the weights' sum.
std::array<ulong, 2> leading_terms(const uint* weights, int digits) {
    const auto before = [=](const uint* end) { return ulong{end[-1]} << 32 | (digits > 1 ? end[-2] : 0); };
    return {before(weights + 2 * digits), before(weights + 3 * digits)};
}

/// For terms of one digit, and exponents at most 30 apart, one division is exact.
ulong float_between(Number below, Number above, const uint* weights, Format format) {
    const int exponent = min(below.exponent, above.exponent);
    const auto product = [=](Number number, uint weight) {
        const Wide size = Wide{number.magnitude} * weight << (number.exponent - exponent);
        return number.negative ? -size : size;
    };
    const Wide sum = product(below, weights[0]) + product(above, weights[1]);
    if (sum == 0) {
        return with_sign(0, below.negative && above.negative, format);
    }
    const auto size = static_cast<WideSize>(sum < 0 ? -sum : sum);
    const auto high = static_cast<ulong>(size >> 64);
    // The quotient gets 63 or 64 bits.
    const int excess = (high != 0 ? 128 - clz(high) : 64 - clz(static_cast<ulong>(size))) - 95;
    const WideSize scaled = excess > 0 ? size >> excess : size << -excess;
    const auto quotient = static_cast<ulong>(weights[2] == 1U << 31 ? scaled >> 31 : scaled / weights[2]);
    const bool inexact = WideSize{quotient} * weights[2] != scaled || (excess > 0 && scaled << excess != size);
    return nearest_key(quotient, inexact, exponent + excess, sum < 0, format);
}

/// For terms of up to two digits. Ties go to the even time.
ulong time_between(Number below, Number above, const uint* weights, int digits, Format format) {
    const auto [part, whole] = leading_terms(weights, digits);
    const ulong first = with_sign(below.magnitude, below.negative, format);
    const WideSize product = WideSize{with_sign(above.magnitude, above.negative, format) - first} * part;
    const ulong time = first + static_cast<ulong>(product / whole);
    return time + (2 * (product % whole) + time % 2 > whole ? 1 : 0);
}

/// The fraction of the way to the upper key, as two doubles that are right to 2^-62.
std::array<double, 2> fraction_of(const uint* weights, int digits) {
    const auto [part, whole] = leading_terms(weights, digits);
    const auto bits = static_cast<ulong>((WideSize{part - (part == whole ? 1 : 0)} << 64) / whole);
    return {static_cast<double>(bits >> 11) * 0x1p-53, static_cast<double>(bits & 2047) * 0x1p-64};
}

/// What rounding takes from a + b.
double lost_from_sum(double a, double b) {
    const double part_of_b = (a + b) - a;
    return (a - ((a + b) - part_of_b)) + (b - part_of_b);
}

/// The exact value lies between the two results, before they are rounded. The keys are of ordinary size.
std::array<double, 2> bounds_between(double below, double above, std::array<double, 2> fraction) {
    const double span = above - below;
    const double step = span * fraction[0];
    const double rest = lost_from_sum(below, step) + std::fma(span, fraction[0], -step) + span * fraction[1] +
                        lost_from_sum(above, -below) * fraction[0];
    const double error = span * 0x1p-60 + std::abs(below) * 0x1p-100;
    return {(below + step) + (rest - error), (below + step) + (rest + error)};
}

/// Nothing where doubles cannot settle the result, as at a tie.
std::optional<ulong> by_doubles(double below, double above, std::array<double, 2> fraction, bool is_half, int bits) {
    const double size = std::abs(below) + std::abs(above);
    if (!(size < 0x1p900) || (size < 0x1p-900 && size > 0)) {
        return std::nullopt;
    }
    const double mean = (below + above) / 2;
    const auto [least, most] =
        is_half || below == above ? std::array{mean, mean} : bounds_between(below, above, fraction);
    if (bits == 64) {
        return least == most ? std::optional{std::bit_cast<ulong>(least)} : std::nullopt;
    }
    // A double that was rounded may pass for a tie of floats.
    const double slack = (is_half || below == above) && lost_from_sum(below, above) == 0 ? 0 : 0x1p-51;
    const auto low = static_cast<float>(least * (least < 0 ? 1 + slack : 1 - slack));
    const auto high = static_cast<float>(most * (most < 0 ? 1 - slack : 1 + slack));
    return std::bit_cast<uint>(low) == std::bit_cast<uint>(high) ? std::optional<ulong>{std::bit_cast<uint>(low)}
                                                                 : std::nullopt;
}
#endif

/// Works out one quantile of many rows.
class Interpolator {
public:
    Interpolator(const Interpolation& plan, const uint* own)
        : from_{format_of(plan.keys)},
          to_{format_of(plan.results)},
          weights_{own + 2},
          digits_{static_cast<int>(plan.digits)} {
#ifdef __SIZEOF_INT128__
        fraction_ = fraction_of(weights_, digits_);
        is_half_ = std::equal(weights_, weights_ + digits_, weights_ + digits_);
#endif
    }

    [[nodiscard]] ulong operator()(ulong below, ulong above) const {
#ifdef __SIZEOF_INT128__
        if (to_.mantissa >= 23) {
            if (const auto key = by_doubles(as_double(below), as_double(above), fraction_, is_half_, to_.bits)) {
                return *key;
            }
        }
#endif
        return exactly(number_of(below, from_), number_of(above, from_));
    }

private:
    /// A NaN for a key that has no quick and exact double.
    [[nodiscard]] double as_double(ulong key) const {
        if (from_.mantissa >= 23) {
            return from_.bits == 64 ? std::bit_cast<double>(key) : std::bit_cast<float>(static_cast<uint>(key));
        }
        const ulong sign = from_.is_signed ? sign_of(from_) : 0;
        const auto integer = static_cast<Long>((key ^ sign) - sign);
        const bool is_exact =
            from_.mantissa == 0 && integer < Long{1} << 53 && integer >= (from_.is_signed ? -(Long{1} << 53) : 0);
        return is_exact ? static_cast<double>(integer) : std::numeric_limits<double>::quiet_NaN();
    }

    [[nodiscard]] ulong exactly(Number below, Number above) const {
#ifdef __SIZEOF_INT128__
        if (to_.is_time && digits_ <= 2) {
            return time_between(below, above, weights_, digits_, to_);
        }
        if (to_.mantissa > 0 && digits_ == 1 && !below.infinite && !above.infinite &&
            std::abs(below.exponent - above.exponent) <= 30) {
            return float_between(below, above, weights_, to_);
        }
#endif
        return between(below, above, weights_, digits_, to_);
    }

    Format from_, to_;
    const uint* weights_;
    int digits_;
    std::array<double, 2> fraction_{};
    bool is_half_ = false;
};

}  // namespace

void interpolate_quickly(std::span<const Long> table, std::size_t quantiles, const std::byte* found, std::byte* results,
                         std::uint64_t stride) {
    Interpolation plan;
    std::memcpy(&plan, table.data(), sizeof plan);
    const Format from = format_of(plan.keys);
    const Format to = format_of(plan.results);
    const auto* own = reinterpret_cast<const uint*>(table.data() + sizeof plan / sizeof(Long));
    const auto key_at = [=](Long index) { return load_key(reinterpret_cast<const uchar*>(found), index, from); };
    for (std::size_t quantile = 0; quantile < quantiles; ++quantile, own += 2 + 3 * plan.digits) {
        const Interpolator interpolator{plan, own};
        const bool picks = own[0] == own[1] && plan.keys == plan.results;
        for (Long row = 0, first = 0; row < plan.rows; ++row, first += plan.columns) {
            ulong result = key_at(first + own[0]);
            if (is_missing(key_at(first + plan.columns - 1), from)) {
                result = missing_key(to);
            } else if (!picks) {
                result = interpolator(result, key_at(first + own[1]));
            }
            store_key(result, reinterpret_cast<uchar*>(results), static_cast<Long>(quantile * stride) + row, to);
        }
    }
}

}  // namespace clsort::python
