// Cuts text into records and cells, as RFC 4180 does. Lines end in LF, CRLF or CR.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "data/host_array.hpp"
#include "data/progress.hpp"

namespace clsort {

// Delimiters that are not a character of their own.
inline constexpr char no_delimiter = '\n';  ///< Each line is one cell, which may be in quotes.
inline constexpr char blanks = '\r';        ///< Any run of spaces and tabs.

/// The first position from `at` on that holds one of the characters, or else the end. It tests eight at a time.
template <class... Chars>
std::size_t find_any(std::string_view text, std::size_t at, Chars... wanted) {
    constexpr std::uint64_t ones = 0x0101010101010101;
    const auto zero_bytes = [](std::uint64_t word) { return (word - ones) & ~word & ones << 7; };
    for (std::uint64_t word = 0; at + sizeof word <= text.size(); at += sizeof word) {
        std::memcpy(&word, text.data() + at, sizeof word);
        if (const std::uint64_t hits = (zero_bytes(word ^ ones * static_cast<unsigned char>(wanted)) | ...)) {
            return at + std::countr_zero(hits) / 8;
        }
    }
    while (at < text.size() && ((text[at] != wanted) && ...)) {
        ++at;
    }
    return at;
}

/// Where the record at `at` ends, after its line end; npos if it opens a quote that is never closed.
std::size_t record_end(std::string_view text, std::size_t at, char delimiter);

/// The start of the line after the one that holds `at`, or else the end.
std::size_t next_line(std::string_view text, std::size_t at);

/// The start of the first line from `at` on that is not blank, or else the end. `at` starts a line.
std::size_t skip_blank_lines(std::string_view text, std::size_t at, char delimiter);

/// The CRLF, LF or CR that the text ends in, if any.
std::string_view line_end(std::string_view text);

/// The number, from 1, of the line that holds this position.
std::uint64_t line_at(std::string_view text, std::size_t position);

/// The cells of one whole record, without their quotes. A quote inside a quoted cell is still doubled.
class Cells {
public:
    Cells(std::string_view record, char delimiter);

    [[nodiscard]] bool more() const { return at_ <= text_.size(); }
    std::string_view next();

private:
    [[nodiscard]] std::size_t cell_end(std::size_t from) const;

    std::string_view text_;
    char delimiter_;
    std::size_t at_ = 0;
};

struct RecordIndex {
    HostArray starts;  ///< Of each record that is not blank, and then the end.
    bool has_blanks = false;
};

/// Finds the records from `begin` on, on all cores, in chunks of about `grain` bytes. Throws if a quote is never
/// closed.
RecordIndex index_records(std::string_view text, std::size_t begin, char delimiter, Progress& progress,
                          std::size_t grain = 1 << 20);

}  // namespace clsort
