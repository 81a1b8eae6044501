#include "formats/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "data/parallel.hpp"
#include "data/request.hpp"
#include "data/text.hpp"
#include "formats/encoding.hpp"
#include "formats/layout.hpp"
#include "formats/numbers.hpp"

namespace clsort {
namespace {

constexpr std::uint64_t chunk_bytes = 1 << 20;

/// A comma parts items only if it is one of the separators, or has a space after it.
bool parts_items(std::string_view text, std::size_t at, std::string_view separators) {
    const char c = text[at];
    return !is_digit(c) && (separators.find(c) != std::string_view::npos ||
                            (c == ',' && (at + 1 == text.size() || text[at + 1] == ' ' || text[at + 1] == '\t')));
}

RecordIndex index_items(std::string_view text, std::size_t begin, std::string_view separators) {
    const auto for_starts = [&](std::uint64_t from, std::uint64_t to, auto visit) {
        bool apart = from == 0 || parts_items(text, begin + from - 1, separators);
        for (std::size_t at = begin + from; at < begin + to; ++at) {
            if (std::exchange(apart, parts_items(text, at, separators)) && !apart) {
                visit(at);
            }
        }
    };
    std::vector<std::uint64_t> items((text.size() - begin) / chunk_bytes + 2);
    parallel_chunks(text.size() - begin, chunk_bytes, [&](std::uint64_t from, std::uint64_t to) {
        std::uint64_t count = 0;
        for_starts(from, to, [&](std::size_t /*at*/) { ++count; });
        items[from / chunk_bytes + 1] = count;
    });
    std::partial_sum(items.begin(), items.end(), items.begin());
    RecordIndex index{{items.back() + 1, index_bytes(text.size() + 1)}};
    index.starts.set(items.back(), text.size());
    parallel_chunks(text.size() - begin, chunk_bytes, [&](std::uint64_t from, std::uint64_t to) {
        std::uint64_t item = items[from / chunk_bytes];
        for_starts(from, to, [&](std::size_t at) { index.starts.set(item++, at); });
    });
    return index;
}

/// Rows are scattered, so they are fetched in two stages ahead of their turn: first where they lie, then their text.
void append_rows(const Table& table, const HostArray& rows, std::uint64_t begin, std::uint64_t end,
                 std::string_view separator, std::string& text) {
    constexpr std::uint64_t ahead = 16;
    const HostArray& starts = table.index.starts;
    std::size_t size = 0;
    const auto append = [&](std::string_view bytes) {
        if (size + bytes.size() > text.size()) {
            text.resize(size + bytes.size() + chunk_bytes / 8);
        }
        size += bytes.copy(text.data() + size, bytes.size());
    };
    for (std::uint64_t place = begin; place < end; ++place) {
        if (place + 2 * ahead < rows.size()) {
            __builtin_prefetch(starts.data() + rows[place + 2 * ahead] * starts.element_bytes());
            __builtin_prefetch(table.text.data() + starts[rows[place + ahead]]);
            __builtin_prefetch(table.text.data() + starts[rows[place + ahead] + 1] - 1);
        }
        const std::string_view row = table.row(rows[place]);
        append(row);
        if (!table.list_separators.empty()) {
            append(place + 1 < rows.size() ? separator : "");
        } else if (row.back() != '\n' && row.back() != '\r') {
            append(table.newline);
        }
    }
    text.resize(size);
}

}  // namespace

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

void write_rows(const Table& table, const HostArray& rows, const char* wide_encoding, Output& output,
                Progress& progress) {
    const auto write = [&](std::string_view text) {
        wide_encoding != nullptr ? output.write(from_utf8(text, wide_encoding)) : output.write(text);
    };
    const auto end_line = [&](std::string_view text) { write(line_end(text).empty() ? table.newline : ""); };
    const bool list = !table.list_separators.empty();
    std::string_view separator;
    if (list && table.size() > 1) {
        const std::uint64_t after_first = table.index.starts[0] + table.row(0).size();
        separator = table.text.substr(after_first, table.index.starts[1] - after_first);
    }

    write(table.head);
    if (!list && !table.head.empty() && table.head != byte_order_mark) {
        end_line(table.head);
    }
    const std::uint64_t grain = chunk_bytes / (table.text.size() / (table.size() + 1) + 1) + 1;
    output.write_chunks(rows.size(), grain, progress, [&](std::uint64_t begin, std::uint64_t end, std::string& text) {
        append_rows(table, rows, begin, end, separator, text);
        if (wide_encoding != nullptr) {
            text = from_utf8(text, wide_encoding);
        }
    });
    write(table.tail);
    if (list || !table.tail.empty()) {
        end_line(table.tail);
    }
}

void write_row_numbers(const HostArray& rows, Output& output, Progress& progress) {
    output.write_chunks(rows.size(), chunk_bytes / 8, progress,
                        [&](std::uint64_t begin, std::uint64_t end, std::string& text) {
                            text.clear();
                            for (std::uint64_t place = begin; place < end; ++place) {
                                const fmt::format_int digits{rows[place]};
                                text.append(digits.data(), digits.size()).push_back('\n');
                            }
                        });
}

}  // namespace clsort
