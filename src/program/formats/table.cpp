#include "formats/table.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "formats/list.hpp"
#include "formats/numbers.hpp"

namespace clsort {
namespace {

/// Whether a short row would be a full one if its quotes were plain text.
bool quotes_hide_cells(std::string_view record, const Layout& layout) {
    const char delimiter = layout.dialect.delimiter;
    return delimiter == '\t' && static_cast<std::size_t>(std::ranges::count(record, delimiter)) + 1 == layout.width;
}

}  // namespace

std::string_view Table::without_gap(std::string_view bytes) const {
    if (layout->list_separators.empty()) {
        return bytes.substr(0, record_end(bytes, 0, layout->dialect));
    }
    const std::string_view body = layout->text.substr(0, layout->text.size() - layout->tail.size());
    while (parts_items(body, &bytes.back() - body.data(), layout->list_separators)) {
        bytes.remove_suffix(1);
    }
    return bytes;
}

std::optional<CellText> Table::cell(std::uint64_t number, std::size_t column) const {
    std::string_view record = row(number);
    const char delimiter = layout->dialect.delimiter;
    record.remove_suffix(line_end_size(record));
    if (index.signs.has_quotes || delimiter == blanks) {
        return cut_cell(record, column);
    }
    if (delimiter == no_delimiter) {
        return CellText{record};
    }
    const auto [cell, count] = find_plain_cell(record, delimiter, column, layout->text.data() + layout->text.size());
    return count <= layout->most_cells ? std::optional{CellText{cell}} : std::nullopt;
}

std::optional<CellText> Table::cut_cell(std::string_view record, std::size_t column) const {
    const char delimiter = layout->dialect.delimiter;
    Cells cells{record, layout->dialect};
    CellText wanted;
    std::size_t count = 0;
    for (; cells.more(); ++count) {
        const std::size_t start = cells.position();
        const std::string_view next = cells.next();
        if (count != column) {
            continue;
        }
        wanted = {next, cells.quoted()};
        if (layout->open_ended && column + 1 == layout->width && cells.more()) {
            wanted = {trim(record.substr(start))};
        } else if (!cells.quoted() && delimiter != blanks) {
            wanted.text = record.substr(start, cells.more() ? cells.position() - 1 - start : npos);
        }
    }
    const bool fits = count >= layout->least_cells && count <= layout->most_cells;
    return fits && (count >= layout->width || !quotes_hide_cells(record, *layout)) ? std::optional{wanted}
                                                                                   : std::nullopt;
}

std::string Table::place(std::uint64_t number) const {
    const std::string line = layout->line(index.starts[number]);
    return layout->list_separators.empty() ? line : fmt::format("{}, item {}", line, number + 1);
}

std::optional<std::uint64_t> find_totals(const Table& table) {
    const auto label = [&](std::uint64_t row) {
        std::string_view first;
        for (Cells cells{table.row(row), table.layout->dialect}; first.empty() && cells.more();) {
            first = unpadded(cells.next());
        }
        return lower(trim(first.substr(0, std::min<std::size_t>(first.find(':'), 20))));
    };
    constexpr std::array<std::string_view, 4> labels{"total", "totals", "grand total", "sum"};
    std::optional<std::uint64_t> found;
    for (std::uint64_t back = 1; back <= std::min<std::uint64_t>(table.size(), 1000); ++back) {
        const std::string text = label(table.size() - back);
        // A label that other rows have too is a category.
        if (const bool totals = std::ranges::find(labels, text) != labels.end(); totals && !found) {
            found = table.size() - back;
        } else if (found ? totals : !text.empty()) {
            return std::nullopt;
        }
    }
    return found == 0 && table.first_row == 0 ? std::nullopt : found;
}

}  // namespace clsort
