// What is particular to each job of clsort.h.
#pragma once

#include <clsort/clsort.h>

#include <cstdint>
#include <variant>

namespace clsort::job {

struct Sort {
    bool operator==(const Sort&) const = default;
};

struct Argsort {
    std::uint64_t needed = 0;  ///< If not 0, only this many of the first places need be right.
    bool operator==(const Argsort&) const = default;
};

struct Top {
    std::uint64_t k = 0;  ///< For each segment.
    bool operator==(const Top&) const = default;
};

struct Ranks {
    std::uint64_t count = 0;
    bool quantiles = false;  ///< They are doubles from 0 to 1.
    bool operator==(const Ranks&) const = default;
};

struct Groups {
    std::uint64_t room = 0;
    bool operator==(const Groups&) const = default;
};

struct Gather {
    std::uint64_t sources = 0;  ///< The values that it chooses from.
    bool operator==(const Gather&) const = default;
};

struct Search {
    std::uint64_t queries = 0;
    bool inclusive = false;  ///< It counts the keys that equal a query too.
    bool operator==(const Search&) const = default;
};

struct Starts {
    std::uint64_t count = 0;
    bool operator==(const Starts&) const = default;
};

struct Reduce {
    std::uint64_t room = 0;
    std::uint32_t value_type = 0;  ///< Its number in clsort.h.
    std::uint16_t reduction = CLSORT_SUM;
    std::uint16_t total_bytes = 4;  ///< Of the number of groups.
    bool operator==(const Reduce&) const = default;
};

struct Scan {
    bool inclusive = false;  ///< Each sum includes its own key.
    bool operator==(const Scan&) const = default;
};

/// In the order of their numbers.
using Parameters = std::variant<Sort, Argsort, Top, Ranks, Groups, Gather, Search, Starts, Reduce, Scan>;

}  // namespace clsort::job
