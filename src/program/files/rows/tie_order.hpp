#pragma once

#include <functional>

#include "files/columns/row_bytes.hpp"
#include "files/key_sorter.hpp"

namespace clsort {

/// Keys, and for each the number or the place of its row.
struct KeyedRows {
    HostArray keys;
    HostArray values;
};

/// Rows that are sorted by their keys, and the bytes that must order those whose keys are equal.
struct Ties {
    const HostArray& keys;
    HostArray& rows;  ///< Its first are those of the keys.
    RowBytes& texts;
    bool descending;
    /// Appends a row's bytes. If it is empty, `texts` has them already, and the keys are their text_key().
    std::function<void(std::uint64_t, std::string&)> make_text{};
};

/// Orders each run of equal keys, stably, in time close to the bytes that must be read.
void order_ties(const Ties& ties, KeySorter& sorter);

}  // namespace clsort
