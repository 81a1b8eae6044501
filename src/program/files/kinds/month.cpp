// The names of months, from January on.
#include <set>

#include "files/kinds/kind.hpp"

namespace clsort {
namespace {

int month_of(std::string_view cell) {
    return find_month(cell.substr(0, cell.size() - (cell.ends_with('.') ? 1 : 0)));
}

std::vector<Reading> month_readings(const Clues& clues) {
    // "set" and "out" are months in Portuguese, so it takes English or three different months to show the kind.
    std::set<int> months;
    bool english = true;
    for (const std::string_view cell : clues.cells) {
        months.insert(month_of(cell));
        english = english && find_english_month(cell) > 0;
    }
    months.erase(0);
    if (!clues.named && !english && months.size() < 3) {
        return {};
    }
    const int first = clues.options.dates.first_month.value_or(1);
    return {{"", "", i32, [first](std::string_view cell) -> std::optional<CellKey> {
                 const int month = month_of(cell);
                 return month > 0 ? std::optional{CellKey{static_cast<unsigned>(month + 12 - first) % 12}}
                                  : std::nullopt;
             }}};
}

}  // namespace

const Kind month_kind{"month",       "a month", "months", 1, [](std::string_view cell) { return month_of(cell) > 0; },
                      month_readings};

}  // namespace clsort
