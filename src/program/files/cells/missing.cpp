#include "files/cells/missing.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace clsort {

std::string_view without_spaces(std::string_view cell) {
    for (std::size_t size = npos; cell.size() != size;) {
        size = cell.size();
        cell = trim(cell);
        for (const std::string_view space : spaces) {
            cell.remove_prefix(cell.starts_with(space) ? space.size() : 0);
            cell.remove_suffix(cell.ends_with(space) ? space.size() : 0);
        }
    }
    return cell;
}

bool is_missing_mark(std::string_view cell) {
    static constexpr auto marks = std::to_array<std::string_view>(
        {"",     "na",     "n/a", "n.a.",   "#n/a",   "null",    "none",    "nat",   "nan",   "-nan",   "+nan",
         "<na>", "<none>", "\\n", "\u2013", "\u2014", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"});
    const auto matches = [&](std::string_view mark) {
        return std::ranges::equal(cell, mark, {}, [](char c) { return lower(c); });
    };
    const bool is_run = cell.substr(0, 1).find_first_of(".?-*_:/") == 0 && cell.find_first_not_of(cell.front()) == npos;
    return is_run || (cell.size() <= 7 && std::ranges::any_of(marks, matches));
}

}  // namespace clsort
