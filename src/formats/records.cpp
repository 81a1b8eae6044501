#include "formats/records.hpp"

#include <algorithm>
#include <vector>

#include "data/arithmetic.hpp"
#include "data/parallel.hpp"
#include "data/request.hpp"
#include "data/text.hpp"

namespace clsort {
namespace {

bool is_padding(char c, char delimiter) {
    return (c == ' ' || c == '\t') && c != delimiter;
}

/// Just after the line end at `at`.
std::size_t past_line_end(std::string_view text, std::size_t at) {
    return at + (at + 1 < text.size() && text[at] == '\r' && text[at + 1] == '\n' ? 2 : (at < text.size() ? 1 : 0));
}

/// The quote that closes the one at `open`, or npos.
std::size_t closing_quote(std::string_view text, std::size_t open) {
    for (std::size_t at = open + 1; (at = find_any(text, at, '"')) < text.size(); at += 2) {
        if (at + 1 == text.size() || text[at + 1] != '"') {
            return at;
        }
    }
    return npos;
}

/// A quote means something only at the start of a cell: 5" is plain text.
bool opens_cell(std::string_view text, std::size_t record, std::size_t quote, char delimiter) {
    std::size_t at = quote;
    while (at > record && is_padding(text[at - 1], delimiter)) {
        --at;
    }
    return at == record || text[at - 1] == delimiter || (delimiter == blanks && at < quote);
}

/// The records that start in a stretch of the text.
struct Stretch {
    std::size_t begin = 0;
    std::size_t end = 0;                ///< Where the next record starts, or npos after an open quote.
    std::vector<std::uint32_t> starts;  ///< From `begin`.
    bool has_blanks = false;

    void scan(std::string_view text, std::size_t from, std::size_t limit, char delimiter) {
        starts.clear();
        has_blanks = false;
        std::size_t at = begin = from;
        while (at < limit) {
            starts.push_back(static_cast<std::uint32_t>(at - begin));
            at = record_end(text, at, delimiter);
            if (at < text.size() && static_cast<unsigned char>(text[at]) <= ' ') {
                const std::size_t next = skip_blank_lines(text, at, delimiter);
                has_blanks = has_blanks || next > at;
                at = next;
            }
        }
        end = at;
    }
};

}  // namespace

std::size_t record_end(std::string_view text, std::size_t at, char delimiter) {
    for (const std::size_t record = at;; ++at) {
        at = find_any(text, at, '\n', '\r', '"');
        if (at == text.size() || text[at] != '"') {
            return past_line_end(text, at);
        }
        if (opens_cell(text, record, at, delimiter) && (at = closing_quote(text, at)) == npos) {
            return npos;
        }
    }
}

std::size_t next_line(std::string_view text, std::size_t at) {
    return past_line_end(text, find_any(text, at, '\n', '\r'));
}

std::size_t skip_blank_lines(std::string_view text, std::size_t at, char delimiter) {
    for (std::size_t scan = at; scan < text.size(); ++scan) {
        if (text[scan] == '\n' || text[scan] == '\r') {
            at = scan + 1;
        } else if (!is_padding(text[scan], delimiter)) {
            return at;
        }
    }
    return text.size();
}

std::string_view line_end(std::string_view text) {
    const bool ends = text.ends_with('\n') || text.ends_with('\r');
    return text.substr(text.size() - (text.ends_with("\r\n") ? 2 : (ends ? 1 : 0)));
}

std::uint64_t line_at(std::string_view text, std::size_t position) {
    std::uint64_t line = 1;
    for (std::size_t at = 0; (at = find_any(text, at, '\n', '\r')) < position; at = past_line_end(text, at)) {
        ++line;
    }
    return line;
}

Cells::Cells(std::string_view record, char delimiter) : text_{record}, delimiter_{delimiter} {
    while (!text_.empty() && (text_.back() == '\n' || text_.back() == '\r' || is_padding(text_.back(), delimiter))) {
        text_.remove_suffix(1);
    }
}

std::size_t Cells::cell_end(std::size_t from) const {
    if (delimiter_ == no_delimiter) {
        return text_.size();
    }
    return delimiter_ == blanks ? find_any(text_, from, ' ', '\t') : find_any(text_, from, delimiter_);
}

std::string_view Cells::next() {
    std::size_t start = at_;
    while (start < text_.size() && is_padding(text_[start], delimiter_)) {
        ++start;
    }
    const std::size_t close = start < text_.size() && text_[start] == '"' ? closing_quote(text_, start) : npos;
    const std::size_t end = cell_end(close == npos ? start : close);
    at_ = end + 1;
    // Text after the closing quote makes the quotes part of the cell.
    if (close != npos && trim(text_.substr(close + 1, end - close - 1)).empty()) {
        return text_.substr(start + 1, close - start - 1);
    }
    return {text_.data() + start, end - start};
}

// A chunk cannot know whether it starts inside quotes. Each guesses that it does not, and one whose guess does not
// meet the end of the chunk before is scanned again.
RecordIndex index_records(std::string_view text, std::size_t begin, char delimiter, Progress& progress,
                          std::size_t grain) {
    progress.begin("Finding rows", text.size() - begin);
    std::vector<Stretch> stretches(ceil_div(text.size() - begin, grain));
    parallel_chunks(text.size() - begin, grain, [&](std::uint64_t from, std::uint64_t to) {
        // A wrong guess may open a quote that never closes, so it sees only a little further.
        const std::string_view near = text.substr(0, begin + to + grain);
        const std::size_t line = from == 0 ? begin : next_line(near, begin + from - 1);
        Stretch& stretch = stretches[from / grain];
        stretch.scan(near, skip_blank_lines(near, line, delimiter), begin + to, delimiter);
        stretch.begin = stretch.end >= near.size() && near.size() < text.size() ? npos : stretch.begin;
        progress.done += to - from;
    });
    RecordIndex index;
    std::vector<std::uint64_t> rows_before{0};
    std::size_t expected = skip_blank_lines(text, begin, delimiter);
    for (Stretch& stretch : stretches) {
        if (stretch.begin != expected) {
            stretch.scan(text, expected, std::min(begin + rows_before.size() * grain, text.size()), delimiter);
        }
        if (stretch.end == npos) {
            throw Error{Fault::usage, "line {}: a quote is opened and never closed",
                        line_at(text, stretch.begin + stretch.starts.back())};
        }
        expected = stretch.end;
        index.has_blanks = index.has_blanks || stretch.has_blanks;
        rows_before.push_back(rows_before.back() + stretch.starts.size());
    }
    index.starts = {rows_before.back() + 1, index_bytes(text.size() + 1)};
    index.starts.set(rows_before.back(), text.size());
    parallel_chunks(stretches.size(), 1, [&](std::uint64_t which, std::uint64_t /*end*/) {
        const Stretch stretch = std::move(stretches[which]);
        for (std::size_t i = 0; i < stretch.starts.size(); ++i) {
            index.starts.set(rows_before[which] + i, stretch.begin + stretch.starts[i]);
        }
    });
    return index;
}

}  // namespace clsort
