#include "helpers/plain_order.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <set>

#include "base/text.hpp"
#include "files/cells/missing.hpp"

namespace clsort::test {
namespace {

std::string_view take_number(std::string_view& text) {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    return digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
}

std::optional<double> plain_number(const std::string& cell) {
    char* end = nullptr;
    const double number = std::strtod(cell.c_str(), &end);
    return cell.find_first_not_of("0123456789.-e") == npos && *end == 0 ? std::optional{number} : std::nullopt;
}

/// Unordered where it cannot tell.
std::partial_ordering compare_cells(const Table& table, const Column& column, std::uint64_t a, std::uint64_t b) {
    const ColumnChoice& choice = table.layout->columns[column.key];
    const TextOrder order = choice.text.value_or(TextOrder{.natural = column.description.find("by value") != npos});
    const auto text = [&](std::uint64_t row) {
        const CellText cell = table.cell(row, column.key).value_or(CellText{});
        return cell.quoted ? undouble(cell.text, '"') : std::string{cell.text};
    };
    const std::string x = text(choice.descending == true ? b : a);
    const std::string y = text(choice.descending == true ? a : b);
    const auto absent = [&](const std::string& cell) {
        return column.is_text ? unpadded(cell).empty() && column.missing_count > 0 : is_missing(unpadded(cell));
    };
    // A named kind makes words missing too.
    if ((absent(x) || absent(y)) && choice.kind != nullptr) {
        return std::partial_ordering::unordered;
    }
    if (absent(x) || absent(y)) {
        return static_cast<int>(absent(text(a))) <=> static_cast<int>(absent(text(b)));
    }
    const bool quoted_line = !table.layout->dialect.long_quotes && table.index.signs.has_quotes;
    if (column.is_text && !quoted_line && !order.alphabetic && (!order.nocase || std::ranges::all_of(x + y, isascii))) {
        return compare_plainly(x, y, order.nocase, order.natural);
    }
    const auto p = plain_number(x);
    const auto q = plain_number(y);
    if (column.description.starts_with("numbers with a decimal point") && p && q && (*p != *q || x == y)) {
        return *p <=> *q;
    }
    return std::partial_ordering::unordered;
}

}  // namespace

std::weak_ordering compare_plainly(std::string_view a, std::string_view b, bool nocase, bool natural) {
    const auto code = [&](char c) {
        return nocase && c >= 'a' && c <= 'z' ? c - 'a' + 'A' : static_cast<unsigned char>(c);
    };
    while (!a.empty() && !b.empty()) {
        if (natural && is_digit(a[0]) && is_digit(b[0])) {
            const std::string_view x = take_number(a);
            const std::string_view y = take_number(b);
            if (x != y) {
                return std::pair{x.size(), x} <=> std::pair{y.size(), y};
            }
        } else if (code(a[0]) != code(b[0])) {
            return code(a[0]) <=> code(b[0]);
        } else {
            a.remove_prefix(1);
            b.remove_prefix(1);
        }
    }
    return a.size() <=> b.size();
}

bool is_in_plain_order(TextSort& text, const std::vector<std::uint64_t>& order) {
    const Table& table = text.parts.part(0);
    const auto wrong_way = [&](std::uint64_t a, std::uint64_t b) {
        for (const Column& column : text.columns) {
            if (const std::partial_ordering found = compare_cells(table, column, a, b);
                found != std::partial_ordering::equivalent) {
                return std::is_gt(found);
            }
        }
        return a > b;
    };
    const std::set<std::uint64_t> rows{order.begin(), order.end()};
    return order.size() == table.size() && rows.size() == order.size() &&
           (rows.empty() || *rows.rbegin() < table.size()) &&
           std::ranges::adjacent_find(order, wrong_way) == order.end();
}

}  // namespace clsort::test
