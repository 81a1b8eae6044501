#include "engine/pieces/runs.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/host_array.hpp"

namespace clsort {

// The code at the cut is found a bit at a time. In each run, [low, high) holds the keys that share its bits so far.
std::vector<std::uint64_t> Runs::cut(std::uint64_t taken) const {
    std::vector<std::uint64_t> low;
    std::vector<std::uint64_t> high;
    for (std::uint64_t begin = 0; begin < count; begin += length) {
        low.push_back(begin);
        high.push_back(std::min(begin + length, count));
    }
    std::vector<std::uint64_t> middle(low.size());
    for (std::uint64_t bit = type.sign(); bit > 0; bit >>= 1) {
        std::uint64_t without = 0;
        for (std::size_t run = 0; run < low.size(); ++run) {
            middle[run] = first_where(low[run], high[run], [&](std::uint64_t index) {
                return (order.code(load_element(keys, type.bytes, index)) & bit) != 0;
            });
            without += middle[run] - low[run];
        }
        const bool passes = without <= taken;
        taken -= passes ? without : 0;
        (passes ? low : high) = middle;
    }
    // What remains is one value, and earlier runs go first.
    for (std::size_t run = 0; run < low.size(); ++run) {
        const std::uint64_t share = std::min(high[run] - low[run], taken);
        low[run] += share;
        taken -= share;
    }
    return low;
}

}  // namespace clsort
