#pragma once

#include <optional>
#include <string>

#include "api/inspect.hpp"
#include "selftest/guarded_sort.hpp"

namespace clsort {

/// One sort to check: enough to make its input again, on any machine.
struct Probe {
    Request request;  ///< With offsets, it says only how wide they are.
    Method method{};  ///< A local size that the device lacks is lowered.
    const Distribution* distribution = &distributions[first_hard_distribution - 1];
    std::uint64_t seed = 1;
    std::uint64_t longest_segment = 0;  ///< With offsets: the lengths vary from 0 to this.
    Placement placement{};
    std::uint64_t dead = 0;   ///< With a live count: how many of the keys it leaves out.
    bool margins = false;     ///< With offsets: they leave some keys out at each end.
    bool one_astray = false;  ///< One key breaks the distribution, which no sample will see.

    /// With NumPy's order, a few keys become zeros and NaNs of either sign.
    [[nodiscard]] HostData make_input(Request& whole) const;

    /// "1000 f32 keys, zipf, descending, argsort ..".
    [[nodiscard]] std::string describe() const;

    /// Sorts, and says what is wrong with the result, if anything. The sort's errors pass through.
    [[nodiscard]] std::optional<std::string> find_fault(clsort_sorter& sorter) const;
};

/// How probes run an algorithm other than `auto`.
Method named_method(Algorithm algorithm);

/// Draws the type, count, direction, distribution, payload, segments, placement and algorithm from the seed alone.
Probe random_probe(std::uint64_t seed);

}  // namespace clsort
