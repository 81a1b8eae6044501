#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace clsort {

/// One row of delimited text, or one line of plain text.
struct Record {
    std::string_view bytes;  ///< As in the file, with its line end if it has one.
    std::uint64_t line = 0;  ///< Where it starts, from 1.
    /// Without their quotes. A quote inside a quoted cell is still doubled.
    std::vector<std::string_view> cells;
};

/// Cuts text into records, as RFC 4180 does. Lines end in LF, CRLF or CR, and blank ones are skipped.
class RecordReader {
public:
    /// Without a delimiter each line is one cell, and quotes mean nothing.
    static constexpr char no_delimiter = '\0';

    /// The text holds no zero byte.
    RecordReader(std::string_view text, char delimiter) : text_{text}, delimiter_{delimiter} {}

    /// Returns false at the end. Throws if a quote is never closed.
    bool next(Record& record);

private:
    std::string_view read_cell(std::uint64_t record_line);
    [[nodiscard]] bool at_cell_end() const;

    std::string_view text_;
    char delimiter_;
    std::size_t at_ = 0;
    std::uint64_t line_ = 1;
};

/// Of comma, tab, semicolon and bar, the one that cuts the first records most evenly into columns.
char guess_delimiter(std::string_view text);

}  // namespace clsort
