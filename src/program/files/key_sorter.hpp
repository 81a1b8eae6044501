#pragma once

#include "model/request.hpp"

namespace clsort {

/// What the file formats need of a device.
class KeySorter {
public:
    virtual ~KeySorter() = default;

    /// Carries out the request, and returns when the result is there.
    virtual void sort(const Request& request, const HostPointers& data) = 0;
};

/// What to make of a file's keys.
struct SortOptions {
    bool descending = false;
    bool argsort = false;
    std::uint64_t top = ~std::uint64_t{0};
    bool unique = false;  ///< Only the first of each key.
    bool last = false;    ///< Or only the last, of rows.
};

}  // namespace clsort
