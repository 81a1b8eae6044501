// Finds a column's decimal mark and the narrowest key type that holds it.
#include <algorithm>

#include "data/text.hpp"
#include "formats/column_scan.hpp"

namespace clsort {
namespace {

enum NumberTrait : unsigned { telling, doubtful_comma, doubtful_point, rounded };

char other_mark(char mark) {
    return mark == '.' ? ',' : '.';
}

const char* name_of(char mark) {
    return mark == '.' ? "point" : "comma";
}

bool pass_with(ColumnScan& scan, const NumberStyle& style, KeyType type) {
    const bool infers = !scan.options.type;
    return scan.pass(type, [&](std::string_view cell, auto see) -> std::optional<std::uint64_t> {
        const auto number = parse_number(cell, style);
        if (!number || (infers && !number->integer && !type.is_float())) {
            return std::nullopt;
        }
        if (number->marks == Number::Marks::doubtful) {
            see(cell.find(',') != std::string_view::npos ? doubtful_comma : doubtful_point);
        } else if (number->marks == Number::Marks::telling) {
            see(telling);
        }
        if (number->rounded) {
            see(rounded);
        }
        return number->key(type);
    });
}

/// The mark that the first rows' other cells use, if they agree on one.
std::optional<char> mark_of_other_columns(const Table& table) {
    std::string marks;
    for (std::uint64_t row = 0; row < std::min<std::uint64_t>(table.size(), 1000); ++row) {
        for (Cells cells{table.row(row), table.delimiter}; cells.more();) {
            const std::string_view cell = unpadded(cells.next());
            for (const char mark : {'.', ','}) {
                const auto number = parse_number(cell, {mark});
                if (number && number->marks == Number::Marks::telling && marks.find(mark) == std::string::npos) {
                    marks += mark;
                }
            }
        }
    }
    return marks.size() == 1 ? std::optional{marks.front()} : std::nullopt;
}

/// The row of a cell that the column, read with a decimal point, leaves in doubt. 1.234 is in doubt only where
/// semicolons part the cells, as they do in the countries that write a thousand so.
std::uint64_t row_in_doubt(const ColumnScan& scan) {
    const bool semicolons = scan.table.delimiter == ';' && !scan.options.type;
    const std::uint64_t point = semicolons ? scan.seen.first[doubtful_point] : no_row;
    return scan.seen.has(telling) ? no_row : std::min(scan.seen.first[doubtful_comma], point);
}

/// Reads with one mark, in wider types until one holds every number. Returns false at a cell that needs the other mark.
bool read_with(ColumnScan& scan, const NumberStyle& style) {
    for (KeyType type = scan.options.type.value_or(i32); !pass_with(scan, style, type);) {
        const std::string_view cell = scan.cell(scan.stop);
        const auto number = parse_number(cell, style);
        if (!number && parse_number(cell, {other_mark(style.mark), style.unit})) {
            return false;
        }
        if (!number) {
            scan.refuse(scan.stop, scan.stop == scan.first_row
                                       ? "a number or a date that clsort reads, such as -1.5, 1e3 or 2020-03-04"
                                       : scan.like_first("number"));
        }
        if (scan.options.type) {
            throw Error{Fault::usage, "{}: {} does not fit the key type {}", scan.table.place(scan.stop), quote(cell),
                        type.name};
        }
        const KeyType wider = type == i32 ? i64 : u64;
        type = number->integer && type != u64 ? wider : f64;
    }
    return true;
}

}  // namespace

void read_numbers(ColumnScan& scan) {
    NumberStyle style{scan.options.decimal_mark.value_or('.'), find_unit(scan.first_cell())};
    std::uint64_t needs_comma = no_row;
    if (!read_with(scan, style)) {
        if (scan.options.decimal_mark) {
            scan.refuse(scan.stop, fmt::format("a number with a decimal {}, as --decimal says", name_of(style.mark)));
        }
        needs_comma = scan.stop;
    } else if (const std::uint64_t row = row_in_doubt(scan); row != no_row && !scan.options.decimal_mark) {
        const auto mark = mark_of_other_columns(scan.table);
        if (!mark) {
            throw Error{Fault::usage,
                        "{}: the {} in {} may mark thousands or decimals; --decimal point or --decimal comma says "
                        "which is the decimal mark",
                        scan.table.place(row), name_of(row == scan.seen.first[doubtful_comma] ? ',' : '.'),
                        quote(scan.cell(row))};
        }
        scan.column.notes.push_back(
            fmt::format("The decimal mark is a {}, as in the other columns; --decimal sets it.", name_of(*mark)));
        needs_comma = *mark == ',' ? row : no_row;
    }
    if (needs_comma != no_row) {
        style.mark = ',';
        if (!read_with(scan, style)) {
            throw Error{Fault::usage, "the numbers do not agree on a decimal mark: {}, and {}", scan.cite(needs_comma),
                        scan.cite(scan.stop)};
        }
    }
    if (scan.seen.has(rounded) && scan.column.type == f64 && !scan.options.type) {
        scan.column.tie_breaker = [style](std::string_view a, std::string_view b) {
            return compare_exactly(a, b, style);
        };
    }
}

}  // namespace clsort
