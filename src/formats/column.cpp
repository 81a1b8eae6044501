#include "data/text.hpp"
#include "formats/column_scan.hpp"
#include "formats/layout.hpp"
#include "formats/sample.hpp"

namespace clsort {

std::string_view ColumnScan::cell(std::uint64_t row) const {
    if (const auto text = table.cell(row, index)) {
        return *text;
    }
    std::size_t count = 0;
    for (Cells cells{table.row(row), table.delimiter}; cells.more(); cells.next()) {
        ++count;
    }
    throw Error{Fault::usage,
                "{} has {} cell{}, and the first row has {}; the delimiter is {}, which --delimiter changes",
                table.place(row),
                count,
                count == 1 ? "" : "s",
                table.most_cells,
                describe_delimiter(table.delimiter)};
}

std::string ColumnScan::like_first(std::string_view kind) const {
    return fmt::format("a {} like that on {}, {}", kind, table.place(first_row), quote(first_cell()));
}

std::string ColumnScan::cite(std::uint64_t row) const {
    return fmt::format("{} has {}", table.place(row), quote(cell(row)));
}

void ColumnScan::refuse(std::uint64_t row, std::string_view expected) const {
    constexpr std::uint64_t near = 5;
    const std::string_view text = cell(row);
    const bool in_lines = table.list_separators.empty();
    std::string advice;
    if (in_lines && !options.delimited && text.find_first_of(" \t,;|") != std::string_view::npos) {
        advice += "; for a file with columns use --column";
    }
    if (in_lines && row < near) {
        advice += "; --header-lines N keeps N lines first";
    } else if (in_lines && row + near >= table.size()) {
        advice += "; --footer-lines N keeps N lines last";
    }
    throw Error{Fault::usage, "{}: {} is not {}{}", table.place(row), quote(text), expected, advice};
}

Column read_column(const Table& table, std::size_t column, const TableOptions& options, Progress& progress) {
    ColumnScan scan{table, column, options, progress, 0};
    while (scan.first_row < table.size() && is_missing(scan.cell(scan.first_row))) {
        ++scan.first_row;
    }
    const std::string_view first = scan.first_cell();
    (!is_number(first) && parse_moment(first, options.dates) ? read_dates : read_numbers)(scan);
    return std::move(scan.column);
}

}  // namespace clsort
