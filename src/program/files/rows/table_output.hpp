#pragma once

#include "files/io/output.hpp"
#include "files/parts/loaded_text.hpp"
#include "os/intrinsics.hpp"

namespace clsort {

/// Writes a sorted text in the encoding that it came in, or else the numbers of its rows, one a line.
class TableWriter {
public:
    TableWriter(const Text& text, Parts& parts, bool numbers, Output& output);

    /// What stays first, and then the comments from among the rows.
    void write_head();

    void write_rows(const Table& table, const HostArray& rows, Progress& progress);

    /// Appends what stands for one row. write() takes any number of those.
    void append_row(const Table& table, std::uint64_t row, std::string& lines) const;
    void write(std::string_view lines);

    void write_tail();

private:
    void end_line(std::string_view written);

    const Text& text_;
    Parts& parts_;
    const Layout& layout_;
    bool numbers_;
    Output& output_;
    std::optional<Converter> encoder_;
};

/// About this much of a result is made and written at a time.
inline constexpr std::uint64_t chunk_bytes = 1 << 19;

/// Whether a row must wait for a later piece of its chunk, since the long rows may all lie together.
inline bool overfills(std::size_t piece_bytes, std::string_view row, bool is_due) {
    return piece_bytes + row.size() > chunk_bytes / 4 * 5 && (piece_bytes > 0 || !is_due);
}

/// How many of a table's rows make a chunk that is worth writing.
std::uint64_t rows_each_chunk(const Table& table);

/// Rows are scattered, so they are fetched in two stages ahead of their turn: first where they lie, then their text.
/// GCC drops calls to a function that only prefetches, unless it is inlined.
[[gnu::always_inline]] inline void prefetch_rows(const Table& table, const HostArray& rows, std::uint64_t place) {
    constexpr std::uint64_t ahead = 16;
    const HostArray& starts = table.index.starts;
    if (place + 2 * ahead < rows.size()) {
        os::prefetch(starts.data() + rows[place + 2 * ahead] * starts.element_bytes());
        os::prefetch(table.layout->text.data() + starts[rows[place + ahead]]);
        os::prefetch(table.layout->text.data() + starts[rows[place + ahead] + 1] - 1);
    }
}

}  // namespace clsort
