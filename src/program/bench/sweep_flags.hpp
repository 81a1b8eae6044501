// The flags of `clsort bench` that say what to sort.
#pragma once

#include "base/text.hpp"
#include "bench/sweep.hpp"
#include "cli/flags.hpp"

namespace clsort {

/// The entries of `table` that a flag lists. "all" stands for the first `all` of them.
template <class Table>
auto read_named(const Arguments& arguments, const std::string& flag, const Table& table, const std::string& fallback,
                std::size_t all) {
    std::vector<typename Table::value_type> chosen;
    for (const std::string& name : arguments.list(flag, fallback)) {
        if (lower(name) == "all") {
            chosen.insert(chosen.end(), table.begin(), table.begin() + all);
        } else {
            chosen.push_back(find_named(table, name, flag));
        }
    }
    return chosen;
}

Sweep read_sweep(const Arguments& arguments);

}  // namespace clsort
