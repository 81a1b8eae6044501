#include "files/rows/table_output.hpp"

namespace clsort {
namespace {

/// The usual case, without a call for each row. Returns how far it got.
std::uint64_t copy_rows(const Table& table, const HostArray& rows, std::uint64_t place, std::uint64_t end, bool is_due,
                        std::string_view separator, std::string& text) {
    const Layout& layout = *table.layout;
    const char* const readable = layout.text.data() + layout.text.size();
    constexpr std::size_t wide = 64;
    std::size_t size = 0;
    const auto append = [&](std::string_view bytes, bool in_text) {
        if (size + bytes.size() + wide > text.size()) {
            text.resize(size + bytes.size() + wide + std::min<std::size_t>(chunk_bytes / 8, layout.text.size()));
        }
        // A copy of a fixed size takes no branch on the length.
        if (in_text && bytes.size() <= wide / 4 && readable - bytes.data() >= std::ptrdiff_t{wide}) {
            std::memcpy(text.data() + size, bytes.data(), wide / 4);
        } else {
            std::memcpy(text.data() + size, bytes.data(), bytes.size());
        }
        size += bytes.size();
    };
    for (; place < end; ++place) {
        prefetch_rows(table, rows, place);
        const std::string_view row = table.row(rows[place]);
        if (overfills(size, row, is_due)) {
            break;
        }
        append(row, true);
        if (!layout.list_separators.empty()) {
            append(place + 1 < rows.size() ? separator : "", false);
        } else if (row.back() != '\n' && (row.back() != '\r' || layout.dialect.only_line_feeds)) {
            append(layout.newline, false);
        }
    }
    text.resize(size);
    return place;
}

}  // namespace

std::uint64_t rows_each_chunk(const Table& table) {
    const std::uint64_t bytes = table.index.starts[table.size()] - table.index.starts[0];
    return chunk_bytes / (bytes / (table.size() + 1) + 8) + 1;
}

TableWriter::TableWriter(const Text& text, Parts& parts, bool numbers, Output& output)
    : text_{text}, parts_{parts}, layout_{parts.layout}, numbers_{numbers}, output_{output} {
    if (!numbers && text.encoding != utf8) {
        encoder_.emplace(utf8, text.encoding);
    }
}

void TableWriter::write(std::string_view lines) {
    // Converting takes several times the memory of what is converted.
    for (std::size_t size = 0; !lines.empty(); lines.remove_prefix(size)) {
        size = encoder_ ? std::min<std::size_t>(chunk_bytes / 32, lines.size()) : lines.size();
        output_.write(encoder_ ? encoder_->convert(lines.substr(0, size), false) : lines);
    }
}

void TableWriter::end_line(std::string_view written) {
    write(written.empty() || written == byte_order_mark || line_end_size(written) > 0 ? "" : layout_.newline);
}

void TableWriter::write_head() {
    if (numbers_) {
        return;
    }
    const std::string_view head = layout_.head;
    const std::size_t titles = layout_.header.empty() ? head.size() : layout_.header.data() - head.data();
    text_.for_blocks(head.substr(0, titles), [&](std::string_view block) { write(block); });
    write(text_.further_titles);
    write(head.substr(std::min(titles, head.size())));
    if (layout_.list_separators.empty()) {
        end_line(head);
    }
    std::string lines;
    parts_.for_comments([&](std::string_view comment) {
        lines.append(comment).append(line_end_size(comment) > 0 ? "" : layout_.newline);
        if (lines.size() > chunk_bytes) {
            write(lines);
            lines.clear();
        }
    });
    write(lines);
}

void TableWriter::append_row(const Table& table, std::uint64_t row, std::string& lines) const {
    if (numbers_) {
        const fmt::format_int digits{table.first_row + row};
        lines.append(digits.data(), digits.size()).push_back('\n');
    } else if (const std::string_view bytes = table.row(row);
               lines.append(bytes), without_line_end(bytes, layout_.dialect) == bytes) {
        lines += layout_.newline;
    }
}

void TableWriter::write_rows(const Table& table, const HostArray& rows, Progress& progress) {
    std::string_view separator = layout_.newline;
    if (!layout_.list_separators.empty() && table.size() > 1) {
        const std::uint64_t after_first = table.index.starts[0] + table.row(0).size();
        separator = layout_.text.substr(after_first, table.index.starts[1] - after_first);
    }
    const auto make = [&](std::uint64_t begin, std::uint64_t end, bool is_due, std::string& lines) {
        if (numbers_) {
            lines.clear();
            for (std::uint64_t place = begin; place < end; ++place) {
                append_row(table, rows[place], lines);
            }
            return end;
        }
        return copy_rows(table, rows, begin, end, is_due, separator, lines);
    };
    progress.begin("Writing", rows.size());
    write_chunks(rows.size(), rows_each_chunk(table), progress, make, [&](std::string_view lines) { write(lines); });
}

void TableWriter::write_tail() {
    if (numbers_) {
        return;
    }
    text_.for_blocks(layout_.tail, [&](std::string_view block) { write(block); });
    if (!layout_.list_separators.empty() && layout_.tail.empty()) {
        write(layout_.newline);
    }
    end_line(layout_.tail);
    if (text_.tails) {
        text_.tails->for_blocks(text_.tails->bytes, [&](std::string_view block) { write(block); });
    }
    if (encoder_) {
        output_.write(encoder_->convert("", true));
    }
}

}  // namespace clsort
