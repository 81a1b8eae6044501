// Built with -ffast-math, as its library was. Sums must still keep subnormals, and give the standard NaN.
#include <clsort/clsort.hpp>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <vector>

/// Gives the linker a std::isnan that always says no.
bool seems_nan(float number) {  // NOLINT(misc-use-internal-linkage)
    return std::isnan(number);
}

namespace {

/// Both are the bits of floats. It gives 0 if the last sum is not the total.
std::uint32_t sum_of(const std::vector<std::uint32_t>& bits) {
    std::vector<float> numbers(bits.size());
    std::memcpy(numbers.data(), bits.data(), bits.size() * sizeof(float));
    std::vector<float> total(1);
    clsort::sort(clsort::inclusive_scan(numbers, numbers, total));
    std::uint32_t sum = 0;
    std::memcpy(&sum, &numbers.back(), sizeof sum);
    std::uint32_t whole = 0;
    std::memcpy(&whole, total.data(), sizeof whole);
    return sum == whole ? sum : 0;
}

}  // namespace

int main() try {
    constexpr std::uint32_t count = 1 << 20;
    return sum_of(std::vector<std::uint32_t>(count, 1)) == count && sum_of({1, 0xFFC00123}) == 0x7FC00000 ? 0 : 1;
} catch (const std::exception&) {
    return 2;
}
