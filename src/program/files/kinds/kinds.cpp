#include "files/cells/missing.hpp"
#include "files/cells/numbers.hpp"
#include "files/kinds/kind.hpp"

namespace clsort {

std::span<const Kind* const> kinds() {
    static constexpr std::array all{&number_kind, &date_kind,    &time_kind,    &duration_kind, &size_kind,
                                    &amount_kind, &address_kind, &version_kind, &range_kind,    &month_kind};
    return all;
}

bool is_number(std::string_view cell) {
    return parse_number(cell, {'.'}) || parse_number(cell, {','});
}

bool is_value(std::string_view cell) {
    return has_digit(cell) && std::ranges::any_of(kinds(), [&](const Kind* kind) { return kind->recognises(cell); });
}

bool is_word(std::string_view cell) {
    return !is_missing(cell) && !is_value(cell) && (cell.find_first_of("fF") == npos || !is_number(cell));
}

std::string_view leading_value(std::string_view text, const Kind& kind) {
    std::string_view longest;
    std::size_t end = 0;
    for (unsigned words = 0; words < kind.most_words && end < text.size(); ++words) {
        end = std::min(text.find_first_of(" \t", text.find_first_not_of(" \t", end)), text.size());
        longest = kind.recognises(text.substr(0, end)) ? text.substr(0, end) : longest;
    }
    return longest;
}

}  // namespace clsort
