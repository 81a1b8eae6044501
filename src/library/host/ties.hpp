// In NumPy's order both zeros are one code, and all NaNs another, so a sort of codes loses their bits. These keep them,
// in their input order. Neither costs more than one read unless some key is not in its standard form.
#pragma once

#include <cstdint>

#include "host/column.hpp"

namespace clsort {

/// Whether a sort of codes would lose any bits.
bool has_unusual_ties(const KeyColumn& column, std::uint64_t count);

/// As sort_keys(), but it keeps every bit, and needs no more memory for that.
void sort_keys_stably(const KeyColumn& column, std::uint64_t count, std::byte* to, unsigned threads);

/// Saves the zeros and NaNs before a sort of pairs, and writes them back over the sorted keys.
class SavedTies {
public:
    SavedTies(const KeyColumn& column, std::uint64_t count, unsigned threads);

    void put_back(std::byte* sorted) const;

private:
    KeyColumn column_;
    std::uint64_t count_;
    HostArray zeros_, nans_;
};

}  // namespace clsort
