#include "formats/table.hpp"

#include <fmt/core.h>

#include "formats/layout.hpp"
#include "formats/list.hpp"
#include "formats/numbers.hpp"

namespace clsort {

std::string_view Table::row(std::uint64_t number) const {
    const std::uint64_t begin = index.starts[number];
    std::string_view bytes{text.data() + begin, index.starts[number + 1] - begin};
    if (!list_separators.empty()) {
        while (parts_items(text.substr(0, text.size() - tail.size()), begin + bytes.size() - 1, list_separators)) {
            bytes.remove_suffix(1);
        }
    } else if (index.has_blanks) {
        bytes = bytes.substr(0, record_end(bytes, 0, delimiter));
    }
    return bytes;
}

std::optional<std::string_view> Table::cell(std::uint64_t number, std::size_t column) const {
    Cells cells{row(number), delimiter};
    std::string_view wanted;
    std::size_t count = 0;
    for (; cells.more(); ++count) {
        const std::string_view next = cells.next();
        wanted = count == column ? next : wanted;
    }
    return count >= least_cells && count <= most_cells ? std::optional{unpadded(wanted)} : std::nullopt;
}

std::string Table::place(std::uint64_t number) const {
    const std::string line = fmt::format("line {}", line_at(text, index.starts[number]));
    return list_separators.empty() ? line : fmt::format("{}, item {}", line, number + 1);
}

Table read_table(std::string_view text, const TableOptions& options, Progress& progress) {
    Table table{find_layout(text, options), {}};
    const std::string_view body = text.substr(0, text.size() - table.tail.size());
    if (!table.list_separators.empty()) {
        table.index = index_items(body, table.head.size(), table.list_separators);
        return table;
    }
    table.index = index_records(body, table.head.size(), table.delimiter, progress);
    if (const auto row = options.footer_lines ? std::nullopt : find_totals(table)) {
        table.notes.push_back(
            fmt::format("The totals on {} stay last; --footer-lines 0 sorts them as a row.", table.place(*row)));
        table.tail = text.substr(table.index.starts[*row]);
        table.index.starts.shorten(*row + 1);
    }
    return table;
}

}  // namespace clsort
