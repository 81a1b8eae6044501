#include "files/columns/scan.hpp"

#include "files/cells/letters.hpp"

namespace clsort {

ColumnScan::ColumnScan(Parts& all, std::size_t which, const TableOptions& user, Progress& shown)
    : parts{all}, key{which}, options{user}, progress{shown} {
    cells.reserve(parts.samples[key].size());
    rows.reserve(cells.capacity());
    for (const SampledCell& sampled : parts.samples[key]) {
        const std::string_view text = unpadded(sampled.text);
        if (sampled.is_whole() && !is_missing(text) && !is_named_missing(text, options)) {
            cells.push_back(text);
            rows.push_back(sampled.row);
        }
    }
}

bool ColumnScan::is_whole_line() const {
    return choice().index == whole_row || parts.layout.dialect.delimiter == no_delimiter;
}

std::string ColumnScan::place(std::uint64_t row) const {
    const Table& table = parts.holding(row);
    return table.place(row - table.first_row);
}

std::string_view ColumnScan::cell(std::uint64_t row) const {
    const Table& table = parts.holding(row);
    if (const auto found = table.cell(row - table.first_row, key)) {
        return unpadded(found->text);
    }
    const Layout& layout = parts.layout;
    if (!layout.dialect.gutters.empty()) {
        throw Doubt({}, "{} does not keep to the columns of the lines above it", place(row));
    }
    const std::string_view record = table.row(row - table.first_row);
    if (layout.dialect.delimiter == '|' && layout.least_cells > 0) {
        throw Failure{Fault::usage, "{} lacks the rows' shape, and the text {}", place(row), not_utf8};
    }
    const std::size_t count = Cells{record, layout.dialect}.count();
    std::vector<Advice> advice(count < layout.width ? 1 : 0, {"quote", "none", "reads quotes as plain text"});
    for (const char other : {'\t', ';', ',', '|'}) {
        const bool may_part =
            other != layout.dialect.delimiter && record.find(other) != npos && parts.part(0).row(0).find(other) != npos;
        advice.insert(advice.end(), may_part ? 1 : 0, {"delimiter", name_of_delimiter(other), "takes that one"});
    }
    throw Doubt(advice, "{} has {}, and the first row has {}; the delimiter is {}", place(row),
                counted(count, "cell", "cells"), layout.width, describe_delimiter(layout.dialect.delimiter));
}

std::string ColumnScan::cite(std::uint64_t row) const {
    return fmt::format("{} has {}", place(row), quote(cell(row)));
}

Advice ColumnScan::advise(const std::string& suffix, std::string_view effect) const {
    const std::optional<bool> descending = choice().descending;
    Advice advice{"column", choice().name + suffix + (descending ? (*descending ? ":desc" : ":asc") : ""), effect};
    for (const ColumnChoice& column : parts.layout.columns) {
        advice.columns.push_back(&column == &choice() ? advice.value : column.typed);
    }
    return advice;
}

bool ColumnScan::add_to_sample(std::uint64_t row) {
    const std::string_view text = cell(row);
    const auto at = std::ranges::lower_bound(rows, row);
    if ((at != rows.end() && *at == row) || is_missing(text)) {
        return false;
    }
    cells.insert(cells.begin() + (at - rows.begin()), added_.emplace_back(text));
    rows.insert(at, row);
    return true;
}

Pass ColumnScan::pass(KeyType type, const std::function<PartScan(const Table&)>& scan) {
    Pass pass{{key, type}};
    pass.column.read = [scan](const Table& part) {
        PartScan again = scan(part);
        if (again.stop != no_row) {
            throw Failure{Fault::failure, "it changed while it was read"};
        }
        return std::move(again.keys);
    };
    for (std::size_t which = 0; which < parts.count() && pass.stop == no_row; ++which) {
        PartScan part = scan(parts.part(which));
        pass.seen.add(part.seen);
        pass.stop = part.stop;
        pass.column.missing_count += part.keys.missing_count;
        if (parts.count() == 1) {
            pass.column.only_part = std::move(part.keys);
        }
    }
    return pass;
}

Pass ColumnScan::pass(const Reading& reading, const std::function<bool(std::string_view)>& is_spare) {
    // The column keeps this, so it refers to nothing of the scan's own.
    const auto scan = [read = reading.key, is_spare, bytes = reading.type.bytes, which = key, &user = options,
                       &shown = progress](const Table& part) {
        return scan_part(part, which, {{part.size(), bytes}, {}}, shown, [&](Keys& keys) {
            return [&](CellText cell, std::uint64_t row, std::uint64_t& signs) {
                const std::string_view text = unpadded(cell.text);
                if (is_missing(text) || is_named_missing(text, user)) {
                    return Read::missing;
                }
                const std::optional<CellKey> found = read(text);
                if (!found) {
                    return is_spare && is_spare(text) ? Read::missing : Read::stop;
                }
                keys.keys.set(row, found->key);
                signs |= found->signs;
                return Read::key;
            };
        });
    };
    return pass(reading.type, scan);
}

}  // namespace clsort
