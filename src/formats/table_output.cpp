#include "formats/table_output.hpp"

#include <fmt/format.h>

#include "formats/encoding.hpp"
#include "formats/layout.hpp"

namespace clsort {
namespace {

constexpr std::uint64_t chunk_bytes = 1 << 20;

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
