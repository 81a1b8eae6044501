// Built with -ffast-math, as its library was. Sums must still keep subnormals, and give the standard NaN.
#include <clsort/clsort.hpp>
#include <cstdint>
#include <cstring>
#include <vector>

namespace {

/// Both are the bits of floats.
std::uint32_t sum_of(const std::vector<std::uint32_t>& bits) {
    std::vector<float> numbers(bits.size());
    std::memcpy(numbers.data(), bits.data(), bits.size() * sizeof(float));
    clsort::sort(clsort::inclusive_scan(numbers, numbers));
    std::uint32_t sum = 0;
    std::memcpy(&sum, &numbers.back(), sizeof sum);
    return sum;
}

}  // namespace

int main() try {
    constexpr std::uint32_t count = 1 << 20;
    return sum_of(std::vector<std::uint32_t>(count, 1)) == count && sum_of({1, 0xFFC00123}) == 0x7FC00000 ? 0 : 1;
} catch (const std::exception&) {
    return 2;
}
