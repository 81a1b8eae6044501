#include <utility>

#include "base/text.hpp"
#include "formats/column_scan.hpp"
#include "formats/delimiter.hpp"

namespace clsort {
namespace {

/// The first cells decide whether a column is read as values or as text. Either reading stops at a cell of the other
/// kind.
bool starts_as_values(const ColumnScan& scan) {
    constexpr std::uint64_t enough = 100;
    std::uint64_t values = 0;
    std::uint64_t words = 0;
    for (std::uint64_t row = scan.first_row;
         row < std::min(scan.parts.rows(), scan.first_row + 1000) && values + words < enough; ++row) {
        if (const std::string_view cell = scan.cell(row); !is_missing(cell) && !is_named_missing(cell, scan.options)) {
            ++(is_value(cell) || parse_moment(cell, scan.options.dates) ? values : words);
        }
    }
    // "infinity" and "nan" are words too.
    const bool only_letters = std::ranges::none_of(scan.first_cell(), is_digit) && values == words && values > 0;
    return values >= words && !(only_letters && is_value(scan.first_cell()));
}

std::string count_missing(std::uint64_t rows, bool text, const std::string& where) {
    return fmt::format("{} an empty {}cell{}, and {} last.", counted(rows, "row has", "rows have"),
                       text ? "" : "or NA ", where, rows == 1 ? "goes" : "go");
}

}  // namespace

void Sightings::add(const Sightings& others) {
    for (std::size_t trait = 0; trait < first.size(); ++trait) {
        first[trait] = std::min(first[trait], others.first[trait]);
    }
}

std::string ColumnScan::place(std::uint64_t row) const {
    const Table& table = parts.holding(row);
    return table.place(row - table.first_row);
}

std::string_view ColumnScan::cell(std::uint64_t row) const {
    const Table& table = parts.holding(row);
    if (const auto found = table.cell(row - table.first_row, column.choice.index)) {
        return unpadded(found->text);
    }
    const Layout& layout = parts.layout;
    const std::string_view record = table.row(row - table.first_row);
    const std::size_t count = Cells{record, layout.dialect}.count();
    const bool quotes = count < layout.width && record.find(layout.dialect.quote) < record.size() - 1;
    throw Error{Fault::usage,
                "{} has {}, and the first row has {}; the delimiter is {}, which --delimiter changes{}",
                place(row),
                counted(count, "cell", "cells"),
                layout.width,
                describe_delimiter(layout.dialect.delimiter),
                quotes ? ", and --quote none reads quotes as plain text" : ""};
}

std::string ColumnScan::like_first(std::string_view kind) const {
    return fmt::format("a {} like that on {}, {}", kind, place(first_row), quote(first_cell()));
}

std::string ColumnScan::cite(std::uint64_t row) const {
    return fmt::format("{} has {}", place(row), quote(cell(row)));
}

void ColumnScan::refuse(std::uint64_t row, std::string_view expected) const {
    constexpr std::uint64_t near = 5;
    const std::string_view text = cell(row);
    const bool in_lines = parts.layout.list_separators.empty();
    std::string advice;
    if (in_lines && !options.delimited && text.find_first_of(" \t,;|") != npos) {
        advice += "; for a file with columns use --column";
    }
    if (in_lines && !options.type && !options.numeric) {
        const std::string name = options.delimited && column.choice.name.empty() ? "1" : column.choice.name;
        advice += fmt::format("; -c {} or -c {} sorts as text, and --na names a mark for a missing value",
                              quote(name + ":text"), quote(name + ":natural"));
    }
    if (in_lines && row < near) {
        advice += "; --header-lines N keeps N lines first";
    } else if (in_lines && row + near >= parts.rows()) {
        advice += "; --footer-lines N keeps N lines last";
    }
    throw Error{Fault::usage, "{}: {} is not {}{}", place(row), quote(text), expected, advice};
}

bool ColumnScan::pass(KeyType type, const std::function<PartScan(const Table&)>& scan) {
    column.type = type;
    column.read = [scan](const Table& part) {
        PartScan again = scan(part);
        if (again.stop != no_row) {
            throw Error{Fault::failure, "it changed while it was read"};
        }
        return std::move(again.keys);
    };
    seen = {};
    stop = no_row;
    missing_count = 0;
    for (std::size_t which = 0; which < parts.count() && stop == no_row; ++which) {
        column.only_part.reset();
        PartScan part = scan(parts.part(which));
        seen.add(part.seen);
        stop = part.stop;
        missing_count += part.keys.missing_count;
        if (parts.count() == 1) {
            column.only_part = std::move(part.keys);
        }
    }
    return stop == no_row;
}

Keys Column::take(const Table& part) {
    return only_part ? *std::exchange(only_part, {}) : read(part);
}

Column read_column(Parts& parts, const ColumnChoice& choice, const TableOptions& options, Progress& progress) {
    ColumnScan scan{parts, options, progress, {choice}};
    const auto is_absent = [&](std::string_view cell) { return is_missing(cell) || is_named_missing(cell, options); };
    while (scan.first_row < parts.rows() && is_absent(scan.cell(scan.first_row))) {
        ++scan.first_row;
    }
    const std::string_view first = scan.first_cell();
    // Chromosomes are numbered 1 to 22, and then lettered.
    if (parts.layout.genomic && choice.index == 0 && !choice.text) {
        scan.column.choice.text = true;
        scan.column.choice.natural = is_number(first);
    }
    if (scan.column.choice.text || (!options.type && !options.numeric && !starts_as_values(scan))) {
        read_texts(scan);
    } else {
        (!is_number(first) && parse_moment(first, options.dates) ? read_dates : read_numbers)(scan);
    }
    if (scan.missing_count > 0) {
        const std::string where = parts.layout.columns.size() > 1 ? " in column " + choice.name : "";
        scan.column.notes.push_back(
            count_missing(scan.missing_count, scan.column.is_text && options.missing.empty(), where));
    }
    return std::move(scan.column);
}

}  // namespace clsort
