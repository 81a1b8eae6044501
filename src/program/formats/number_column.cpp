// Finds a column's decimal mark and the narrowest key type that holds it.
#include <algorithm>

#include "base/text.hpp"
#include "formats/column_scan.hpp"

namespace clsort {
namespace {

enum NumberTrait : unsigned { telling, doubtful_comma, doubtful_point, rounded, bracketed };

char other_mark(char mark) {
    return mark == '.' ? ',' : '.';
}

const char* name_of(char mark) {
    return mark == '.' ? "point" : "comma";
}

template <class See>
void see_marks(const Number& number, std::string_view cell, See see) {
    if (number.marks == Number::Marks::doubtful) {
        see(cell.find(',') != npos ? doubtful_comma : doubtful_point);
    } else if (number.marks == Number::Marks::telling) {
        see(telling);
    }
}

/// The commonest cell: up to 15 digits and perhaps a minus.
[[gnu::always_inline]] inline std::optional<std::int64_t> short_integer(std::string_view cell) {
    const std::string_view digits = cell.substr(cell.front() == '-' ? 1 : 0);
    std::uint64_t size = 0;
    for (const char c : digits.substr(0, 16)) {
        if (!is_digit(c)) {
            return std::nullopt;
        }
        size = 10 * size + static_cast<unsigned>(c - '0');
    }
    const auto number = static_cast<std::int64_t>(digits.size() < cell.size() ? 0 - size : size);
    return digits.empty() || digits.size() > 15 ? std::nullopt : std::optional{number};
}

bool pass_with(ColumnScan& scan, const NumberStyle& style, KeyType type) {
    const bool infers = !scan.options.type;
    const bool bare_integers = style.unit.empty() && (type == i32 || type == i64);
    const std::int64_t limit = type == i32 ? std::int64_t{1} << 31 : std::int64_t{1} << 62;
    return scan.pass_values(type, [=](std::string_view cell, auto see) -> std::optional<std::uint64_t> {
        if (const auto integer = bare_integers ? short_integer(cell) : std::nullopt;
            integer && std::abs(*integer) < limit) {
            return static_cast<std::uint64_t>(*integer);
        }
        const auto number = parse_number(cell, style);
        if (!number || (infers && !number->integer && !type.is_float())) {
            return std::nullopt;
        }
        see_marks(*number, cell, see);
        if (number->rounded) {
            see(rounded);
        }
        if (cell.back() == ')') {
            see(bracketed);
        }
        return number->key(type);
    });
}

bool is_size(std::string_view cell) {
    return parse_size_cell(cell, '.') || parse_size_cell(cell, ',');
}

/// Reads sizes, as du -h writes them. Returns false at a cell that needs the other mark.
bool read_sizes(ColumnScan& scan, char mark) {
    scan.column.kind = "sizes";
    const bool read = scan.pass_values(f64, [mark](std::string_view cell, auto see) -> std::optional<std::uint64_t> {
        const auto size = parse_size_cell(cell, mark);
        if (size) {
            see_marks(*size, cell, see);
        }
        return size ? size->key(f64) : std::nullopt;
    });
    if (!read && !is_size(scan.cell(scan.stop))) {
        scan.refuse(scan.stop, scan.like_first("size"));
    }
    return read;
}

/// The mark that the first rows' other cells use, if they agree on one.
std::optional<char> mark_of_other_columns(Parts& parts) {
    const Table& table = parts.part(0);
    std::string marks;
    for (std::uint64_t row = 0; row < std::min<std::uint64_t>(table.size(), 1000); ++row) {
        for (Cells cells{table.row(row), parts.layout.dialect}; cells.more();) {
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

/// The row of a cell that the column, read with a decimal point, leaves in doubt.
std::uint64_t row_in_doubt(const ColumnScan& scan) {
    const std::uint64_t point = scan.options.type ? no_row : scan.seen.first[doubtful_point];
    return scan.seen.has(telling) ? no_row : std::min(scan.seen.first[doubtful_comma], point);
}

/// Asks the other columns for the decimal mark of one that is in doubt from this row on. Without their word, 1.234 has
/// a decimal point unless semicolons part the cells, as they do in the countries that write a thousand so.
char settle_mark(ColumnScan& scan, std::uint64_t row) {
    const auto mark = mark_of_other_columns(scan.parts);
    const bool unusual = scan.seen.has(doubtful_comma) || scan.parts.layout.dialect.delimiter == ';';
    if (!mark && unusual) {
        row = scan.parts.layout.dialect.delimiter == ';' ? row : scan.seen.first[doubtful_comma];
        throw Error{Fault::usage,
                    "{}: the {} in {} may mark thousands or decimals; --decimal point or --decimal comma says "
                    "which is the decimal mark",
                    scan.place(row), name_of(row == scan.seen.first[doubtful_comma] ? ',' : '.'),
                    quote(scan.cell(row))};
    }
    if (mark && (unusual || *mark == ',')) {
        scan.column.notes.push_back(
            fmt::format("The decimal mark is a {}, as in the other columns; --decimal sets it.", name_of(*mark)));
    }
    return mark.value_or('.');
}

/// Reads with one mark, in wider types until one holds every number. Returns false at a cell that needs the other mark.
bool read_with(ColumnScan& scan, const NumberStyle& style) {
    scan.column.kind = "numbers";
    for (KeyType type = scan.options.type.value_or(i32); !pass_with(scan, style, type);) {
        const std::string_view cell = scan.cell(scan.stop);
        const auto number = parse_number(cell, style);
        if (!number && parse_number(cell, {other_mark(style.mark), style.unit})) {
            return false;
        }
        if (!number && !scan.options.type && is_size(cell) && is_size(scan.first_cell())) {
            return read_sizes(scan, style.mark);
        }
        if (!number) {
            scan.refuse(scan.stop, scan.stop == scan.first_row
                                       ? "a number or a date that clsort reads, such as -1.5, 1e3 or 2020-03-04"
                                       : scan.like_first("number"));
        }
        if (scan.options.type) {
            throw Error{Fault::usage, "{}: {} does not fit the key type {}", scan.place(scan.stop), quote(cell),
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
        needs_comma = settle_mark(scan, row) == ',' ? row : no_row;
    }
    if (needs_comma != no_row) {
        style.mark = ',';
        if (!read_with(scan, style)) {
            throw Error{Fault::usage, "the numbers do not agree on a decimal mark: {}, and {}", scan.cite(needs_comma),
                        scan.cite(scan.stop)};
        }
    }
    if (scan.seen.has(rounded) && scan.column.type == f64 && !scan.options.type) {
        scan.column.break_tie = [style](std::string_view cell, std::string& bytes) {
            append_exact(cell, style, bytes);
        };
    }
    if (scan.column.kind == "sizes") {
        scan.column.notes.emplace_back("Sizes are read in powers of 1024, and B as bytes.");
    }
    if (scan.seen.has(bracketed)) {
        scan.column.notes.push_back(fmt::format("Numbers in brackets, such as {}, are negative.",
                                                quote(scan.cell(scan.seen.first[bracketed]))));
    }
    scan.column.kind += fmt::format(", as {}, with a decimal {}", scan.column.type.name, name_of(style.mark));
}

}  // namespace clsort
