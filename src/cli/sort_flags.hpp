#pragma once

#include <optional>
#include <string>
#include <vector>

#include "algorithms/engine.hpp"
#include "cli/flags.hpp"
#include "formats/key_sorter.hpp"
#include "formats/table.hpp"

namespace clsort {

/// The flags of `clsort sort`, checked before any file is read.
struct SortJob {
    std::string path;
    std::optional<std::string_view> format;
    TableOptions table;
    SortOptions wanted;
    Method method;
    std::int64_t axis = -1;
};

std::vector<Flag> sort_flags();
SortJob read_sort_job(const Arguments& arguments);

/// Refuses a flag that means nothing for this format.
void check_flags_apply(const Arguments& arguments, std::string_view format);

}  // namespace clsort
