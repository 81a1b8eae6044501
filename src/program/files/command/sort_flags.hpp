#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/algorithm.hpp"
#include "cli/flags.hpp"
#include "files/io/allowance.hpp"
#include "files/key_sorter.hpp"
#include "files/layout/table_options.hpp"

namespace clsort {

/// The flags of `clsort sort`, checked before any file is read.
struct SortJob {
    std::vector<std::string> paths;
    std::optional<std::string_view> format;
    TableOptions table;
    SortOptions wanted;
    Algorithm algorithm;
    std::int64_t axis = -1;
    std::string encoding{};
    Allowance allowed{};
    bool check = false;
    bool explain = false;
    bool verify = false;
    std::string platform{}, device_type{}, device{};
    std::uint64_t device_memory = 0;  ///< 0 for no cap.

    [[nodiscard]] bool sorts() const { return !check && !explain; }
};

std::vector<Flag> sort_flags();
SortJob read_sort_job(const Arguments& arguments);

/// Refuses -c FILE, which to GNU sort means --check, where there is nothing else to sort.
void refuse_gnu_check(const Arguments& arguments);

/// Refuses a flag that means nothing for this format.
void check_flags_apply(const Arguments& arguments, std::string_view format);

}  // namespace clsort
