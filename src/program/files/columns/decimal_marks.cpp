#include "files/columns/decimal_marks.hpp"

#include <set>

#include "base/text.hpp"
#include "files/cells/missing.hpp"
#include "files/cells/numbers.hpp"

namespace clsort {
namespace {

std::string marks_in_first_rows(Parts& parts) {
    const Table& table = parts.part(0);
    std::string marks;
    for (std::uint64_t row = 0; row < std::min<std::uint64_t>(table.size(), 1000); ++row) {
        for (Cells cells{table.row(row), parts.layout.dialect}; cells.more();) {
            const std::string_view cell = unpadded(cells.next());
            for (const char mark : {'.', ','}) {
                const auto number = marks.find(mark) == npos && cell.find_first_of(".,") != npos
                                        ? parse_number(cell, {mark, find_unit(cell)})
                                        : std::nullopt;
                marks.append(number && number->marks == Number::Marks::telling ? 1 : 0, mark);
            }
        }
    }
    return marks;
}

/// Whether many cells have this character before three digits, in a way that decimals would not. A program that writes
/// 12.500 with its last zeros does not write 950 without any, nor a decimal comma between commas.
bool groups_thousands(std::span<const std::string_view> cells, char character, char delimiter) {
    constexpr std::size_t many = 8;
    std::set<std::string_view> grouped;
    bool ends_in_zero = false;
    bool has_hundreds = false;
    for (const std::string_view cell : cells) {
        const std::size_t at = cell.find(character);
        const auto number = parse_number(cell, {'.', find_unit(cell)});
        if (at != npos && at + 3 < cell.size()) {
            grouped.insert(cell);
            ends_in_zero = ends_in_zero || cell[at + 3] == '0';
        }
        has_hundreds = has_hundreds || (at == npos && number && std::abs(number->value) >= 100);
    }
    return grouped.size() >= many && ((ends_in_zero && has_hundreds) || (character == ',' && delimiter == ','));
}

}  // namespace

std::optional<char> DecimalMarks::likely_for(std::span<const std::string_view> cells) {
    if (!shown_) {
        shown_ = marks_in_first_rows(parts_);
    }
    if (shown_->size() == 1) {
        return shown_->front();
    }
    for (const char mark : {'.', ','}) {
        if (groups_thousands(cells, mark == '.' ? ',' : '.', parts_.layout.dialect.delimiter)) {
            return mark;
        }
    }
    return std::nullopt;
}

}  // namespace clsort
