#include "jobs/sums.hpp"

#include <bit>
#include <cmath>

#include "base/arithmetic.hpp"

namespace clsort {

std::uint64_t add_plainly(KeyType type, std::uint64_t a, std::uint64_t b) {
    if (!type.is_float()) {
        return (a + b) & type.mask();
    }
    // A double has enough digits that the sum of two floats still rounds as if once.
    const double sum = float_value(type, a) + float_value(type, b);
    return is_nan(sum) ? type.standard_form(type.mask()) : float_key(type, sum);
}

// NOLINTNEXTLINE(misc-no-recursion)
std::uint64_t sum_plainly(KeyType type, const HostArray& numbers, std::uint64_t begin, std::uint64_t end) {
    if (end - begin == 1) {
        return add_plainly(type, numbers[begin], type.is_float() ? type.sign() : 0);
    }
    const std::uint64_t unit = std::bit_floor(begin ^ (end - 1));
    const std::uint64_t cut = (end - 1) / unit * unit;
    return add_plainly(type, sum_plainly(type, numbers, begin, cut), sum_plainly(type, numbers, cut, end));
}

void draw_numbers(KeyType type, HostArray& numbers) {
    for (std::uint64_t i = 0; i < numbers.size(); ++i) {
        const std::uint64_t bits = mix_bits(i + numbers.size());
        const double number =
            std::ldexp(static_cast<double>(static_cast<std::int64_t>(bits)), -50 - static_cast<int>(bits % 16));
        numbers.set(i, type.is_float() ? float_key(type, number) : bits);
    }
}

}  // namespace clsort
