#include "base/parallel.hpp"
#include "files/cells/missing.hpp"
#include "files/parts/parts.hpp"

namespace clsort {
namespace {

/// Whether a short row would be a full one if its quotes were plain text.
bool quotes_hide_cells(std::string_view record, const Layout& layout) {
    const char delimiter = layout.dialect.delimiter;
    return delimiter == '\t' && static_cast<std::size_t>(std::ranges::count(record, delimiter)) + 1 == layout.width;
}

/// Whether a wide row's further cells are optional last ones. An unquoted delimiter inside a cell would have shifted a
/// word to where the other rows have values, or have cut a number in two.
bool has_optional_cells(std::string_view record, const Layout& layout) {
    const std::optional<RowShape>& shape = layout.dialect.shape;
    const std::size_t last_key = std::ranges::max(layout.columns, {}, &ColumnChoice::index).index;
    bool shown = false;
    Cells cells{record, layout.dialect};
    for (std::size_t column = 0; shape && column < shape->cells; ++column) {
        const std::string_view cell = unpadded(cells.next());
        if (shape->holds_values[column] ? is_word(cell) : is_number(cell)) {
            return false;
        }
        shown = shown || (column >= last_key && shape->holds_values[column] && !is_missing(cell));
    }
    return shown && layout.dialect.delimiter != blanks && layout.least_cells == 0 &&
           (layout.dialect.delimiter != ',' || !is_digit(Cursor{cells.next()}.peek()));
}

/// Calls visit(column, cell) for each cell, and returns whether the row fits the layout.
template <class Visit>
bool cut_cells(std::string_view record, const Layout& layout, Visit visit) {
    Cells cells{record, layout.dialect};
    const bool keeps_padding = layout.dialect.delimiter != blanks && !layout.padded;
    std::size_t count = 0;
    for (; cells.more(); ++count) {
        const std::size_t start = cells.position();
        const std::string_view text = cells.next();
        const std::size_t size = cells.more() ? cells.position() - 1 - start : npos;
        visit(count, CellText{cells.quoted() ? text : (keeps_padding ? record.substr(start, size) : trim(text)),
                              cells.quoted()});
    }
    return !cells.misaligned() && count >= layout.least_cells &&
           (count <= layout.most_cells || has_optional_cells(record, layout)) &&
           (count >= layout.width || !quotes_hide_cells(record, layout));
}

}  // namespace

std::string_view Table::without_gap(std::string_view bytes) const {
    if (layout->list_separators.empty()) {
        return bytes.substr(0, record_end(bytes, 0, layout->dialect));
    }
    while (parts_items(layout->body(), &bytes.back() - layout->text.data(), layout->list_separators)) {
        bytes.remove_suffix(1);
    }
    return bytes;
}

std::optional<CellText> Table::cell(std::uint64_t number, std::size_t key) const {
    if (!key_cells.empty()) {
        return key_cells[number * layout->columns.size() + key];
    }
    const std::size_t column = layout->columns[key].index;
    const char delimiter = layout->dialect.delimiter;
    const std::string_view record = without_line_end(row(number), layout->dialect);
    if (column == whole_row || (delimiter == no_delimiter && !index.signs.has_quotes)) {
        return CellText{record};
    }
    if (delimiter != blanks && delimiter != no_delimiter && !layout->padded && !layout->dialect.escapes) {
        const auto quote = index.signs.has_quotes ? std::optional{layout->dialect.quote} : std::nullopt;
        const auto [cell, count] = find_plain_cell(record, delimiter, quote, column, &layout->text.back() + 1);
        const std::size_t quoted = quote && cell.size() > 1 && cell.front() == quote && cell.back() == quote ? 1 : 0;
        const std::string_view inner = cell.substr(quoted, cell.size() - 2 * quoted);
        if (count > 0 && count <= layout->most_cells && count >= layout->least_cells &&
            (!quote || find_any(inner, 0, *quote) == inner.size())) {
            return CellText{inner, quoted > 0};
        }
    }
    CellText wanted;
    const bool fits =
        cut_cells(record, *layout, [&](std::size_t at, CellText cell) { wanted = at == column ? cell : wanted; });
    return fits ? std::optional{wanted} : std::nullopt;
}

void Table::cut_key_cells() {
    const std::size_t keys = layout->columns.size();
    if (keys <= most_keys_cut_apart) {
        return;
    }
    key_cells.resize(size() * keys);
    parallel_chunks(size(), light_grain / keys + 1, [&](std::uint64_t begin, std::uint64_t end) {
        std::vector<CellText> cells;
        for (std::uint64_t number = begin; number < end; ++number) {
            cells.clear();
            const bool fits = cut_cells(without_line_end(row(number), layout->dialect), *layout,
                                        [&](std::size_t /*column*/, CellText cell) { cells.push_back(cell); });
            for (std::size_t key = 0; fits && key < keys; ++key) {
                const std::size_t column = layout->columns[key].index;
                key_cells[number * keys + key] = column < cells.size() ? cells[column] : CellText{};
            }
        }
    });
}

std::string Table::place(std::uint64_t number) const {
    const std::string line = layout->line(index.starts[number]);
    return layout->list_separators.empty() ? line : fmt::format("{}, item {}", line, number + 1);
}

}  // namespace clsort
