#pragma once

#include <cstdint>
#include <vector>

#include "host/column.hpp"

namespace clsort {

/// In NumPy's order both zeros are one rank, and all NaNs another, so a sort of ranks loses their bits. This saves them
/// in their input order, and writes them back over the sorted keys.
class SavedTies {
public:
    /// It saves nothing unless the column has ties, and some key is not in its standard form.
    SavedTies(const KeyColumn& column, std::uint64_t count, unsigned threads);

    void put_back(std::byte* sorted) const;

private:
    KeyColumn column_;
    std::uint64_t count_;
    std::vector<std::uint64_t> zeros_, nans_;
};

}  // namespace clsort
