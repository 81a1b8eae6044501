// Where quantiles lie among sorted keys, by each of NumPy's methods.
#pragma once

#include <vector>

#include "native/kernels.hpp"

namespace clsort::python {

/// The ranks at which a row's keys are needed, and how kernels/Interpolate.cl makes each quantile of those.
class Selection {
public:
    /// For rows whose first `count` sorted keys count. The meanings are those of _meaning.py, in a list.
    Selection(std::uint64_t count, const nb::list& meanings, long long scale, nb::handle method);

    /// The kernel's, for so many rows of keys at the ranks, and for terms of at least digits().
    [[nodiscard]] std::vector<kernels::Long> table(const Dtype& found, const Dtype& results, std::uint64_t rows,
                                                   std::size_t digits) const;

    [[nodiscard]] std::size_t digits() const { return digits_; }
    [[nodiscard]] std::size_t size() const { return places_.size(); }

    /// They rise. The last is the greatest, and so shows whether the row has a NaN.
    std::vector<std::uint64_t> ranks;

private:
    /// The rank at or below a quantile. Its terms are the weights of that key and of the next, and their sum.
    struct Place {
        std::uint64_t rank;
        bool lies_between;
        std::size_t first_digit, digits;
    };

    void add(std::uint64_t rank, std::uint64_t part, std::uint64_t whole);
    void add(std::uint64_t rank, nb::object part, nb::object whole);

    std::vector<Place> places_;
    std::vector<std::uint32_t> terms_;
    std::size_t digits_ = 1;
};

}  // namespace clsort::python
