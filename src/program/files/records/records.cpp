#include "files/records/records.hpp"

#include "base/arithmetic.hpp"
#include "base/parallel.hpp"
#include "files/cells/cursor.hpp"
#include "files/cells/missing.hpp"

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
std::size_t closing_quote(std::string_view text, std::size_t open, bool escapes) {
    const char quote = text[open];
    Trail trail{text, open};
    for (std::size_t at = open + 1; at < text.size(); trail.reach(at)) {
        const std::string_view near = text.substr(0, at + Trail::step);
        if ((at = find_any(near, at, quote, escapes ? '\\' : quote)) < near.size()) {
            if (text[at] == quote && (at + 1 == text.size() || text[at + 1] != quote)) {
                return at;
            }
            at += 2;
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

std::size_t line_after(std::string_view text, std::size_t at, const Dialect& dialect) {
    return dialect.only_line_feeds ? std::min(find_any(text, at, '\n') + 1, text.size()) : next_line(text, at);
}

/// Where a record starts, from the start of this line on.
std::size_t record_from(std::string_view text, std::size_t line, const Dialect& dialect) {
    return dialect.blank_rows ? line : skip_blank_lines(text, line, dialect.delimiter);
}

/// The records that start in a stretch of the text.
struct Stretch {
    std::size_t begin = 0;
    std::size_t end = 0;                ///< Where the next record or comment starts, or npos after an open quote.
    std::vector<std::uint32_t> starts;  ///< From `begin`.
    RecordSigns signs;
    std::size_t plain_end = 0;  ///< Up to here only a line feed matters, which is quicker to find alone.

    void scan(std::string_view text, std::size_t from, std::size_t limit, const Dialect& dialect) {
        starts.clear();
        signs = {};
        const bool any_may_be_comment = !dialect.comments.empty();
        const char header_start = dialect.header.empty() ? '#' : dialect.header[0];
        std::size_t at = begin = from;
        for (; at < limit && dialect.only_line_feeds; at = line_after(text, at, dialect)) {
            starts.push_back(static_cast<std::uint32_t>(at - begin));
        }
        const std::string_view own = text.substr(0, limit);
        plain_end = std::min({own.find('\r', at), own.find('\\', at),
                              dialect.quote == no_quote ? npos : own.find(dialect.quote, at), limit});
        while (at < limit) {
            const bool unusual = text[at] == '#' || text[at] == byte_order_mark[0] || any_may_be_comment ||
                                 (text[at] == header_start && text.substr(at).starts_with(dialect.header));
            at = unusual ? take_unusual(text, at, dialect) : take_record(text, at, dialect);
            if (at < text.size() && static_cast<unsigned char>(text[at]) <= ' ' && !dialect.blank_rows) {
                const std::size_t next = skip_blank_lines(text, at, dialect.delimiter);
                signs.has_gaps = signs.has_gaps || next > at;
                at = next;
            }
        }
        end = at;
    }

    [[gnu::always_inline]] std::size_t take_record(std::string_view text, std::size_t at, const Dialect& dialect) {
        starts.push_back(static_cast<std::uint32_t>(at - begin));
        if (const std::size_t feed = text.substr(0, plain_end).find('\n', at); feed < plain_end) {
            return feed + 1;
        }
        const std::size_t stop = find_any(text, at, '\n', '\r', dialect.quote, '\\');
        return stop == text.size() || text[stop] == '\n' || text[stop] == '\r' ? past_line_end(text, stop)
                                                                               : take_quoted(text, at, dialect);
    }

    std::size_t take_quoted(std::string_view text, std::size_t at, const Dialect& dialect) {
        const std::size_t next = record_end(text, at, dialect);
        const std::string_view line = text.substr(at, (next == npos ? next_line(text, at) : next) - at);
        signs.has_quotes = signs.has_quotes || dialect.escapes || line.find(dialect.quote) != npos;
        if (signs.backslashed.size() < 100 && line.find('\\') != npos && may_have_escapes(line, dialect)) {
            signs.backslashed.push_back(at);
        }
        if (next == npos) {
            signs.open_quote = at;
        } else if (signs.long_records.size() < 100 &&
                   find_any(line, 0, '\n', '\r') + line_end_size(line) < line.size()) {
            signs.long_records.push_back(at);
        }
        return next;
    }

    std::size_t take_unusual(std::string_view text, std::size_t at, const Dialect& dialect) {
        if (!dialect.is_comment(text.substr(at))) {
            return take_record(text, at, dialect);
        }
        signs.has_gaps = true;
        return at + signs.comments.emplace_back(text.substr(at, next_line(text, at) - at)).size();
    }
};

}  // namespace

void RecordSigns::add(const RecordSigns& later) {
    comments.insert(comments.end(), later.comments.begin(), later.comments.end());
    if (long_records.size() < 1 << 16) {
        long_records.insert(long_records.end(), later.long_records.begin(), later.long_records.end());
    }
    backslashed.insert(backslashed.end(), later.backslashed.begin(),
                       backslashed.size() < 1 << 12 ? later.backslashed.end() : later.backslashed.begin());
    open_quote = open_quote ? open_quote : later.open_quote;
    has_gaps = has_gaps || later.has_gaps;
    has_quotes = has_quotes || later.has_quotes;
}

std::size_t record_end(std::string_view text, std::size_t at, const Dialect& dialect) {
    const char quote = dialect.long_quotes ? dialect.quote : no_quote;
    for (const std::size_t record = at;; ++at) {
        at = find_any(text, at, '\n', '\r', quote, dialect.escapes ? '\\' : quote);
        if (at == text.size() || text[at] == '\n' || text[at] == '\r') {
            return past_line_end(text, at);
        }
        if (text[at] != quote) {
            at += at + 1 < text.size() ? 1 : 0;
        } else if (opens_cell(text, record, at, dialect.delimiter) &&
                   (at = closing_quote(text, at, dialect.escapes)) == npos) {
            return npos;
        }
    }
}

std::size_t next_line(std::string_view text, std::size_t at) {
    return past_line_end(text, find_any(text, at, '\n', '\r'));
}

std::size_t skip_blank_lines(std::string_view text, std::size_t at, char delimiter) {
    Trail trail{text, at};
    for (std::size_t scan = at; scan < text.size(); ++scan) {
        if (text[scan] == '\n' || text[scan] == '\r') {
            at = scan + 1;
            trail.reach(at);
        } else if (!is_padding(text[scan], delimiter)) {
            return at;
        }
    }
    return text.size();
}

std::uint64_t line_at(std::string_view text, std::size_t position, bool only_line_feeds) {
    std::uint64_t line = 1;
    Trail trail{text, 0};
    for (std::size_t at = 0; (at = find_any(text, at, '\n', only_line_feeds ? '\n' : '\r')) < position;
         at = past_line_end(text, at)) {
        trail.reach(at);
        ++line;
    }
    return line;
}

bool may_have_escapes(std::string_view record, const Dialect& dialect) {
    const auto escapes = [&](char c) { return c != '\n' && c != '\r' && record.find(std::string{'\\', c}) != npos; };
    return escapes(dialect.quote) || escapes(dialect.delimiter) ||
           (dialect.delimiter == '\t' && record.ends_with("\\\n"));
}

std::string undouble(std::string_view cell, char quote, bool escapes) {
    std::string text;
    for (std::size_t at = 0; at < cell.size(); ++at) {
        at += at + 1 < cell.size() && ((cell[at] == quote && cell[at + 1] == quote) ||
                                       (escapes && cell[at] == '\\' && !is_letter(cell[at + 1])))
                  ? 1
                  : 0;
        text += cell[at];
    }
    return text;
}

Cells::Cells(std::string_view record, const Dialect& dialect)
    : text_{record}, dialect_{dialect}, delimiter_{dialect.delimiter}, quote_{dialect.quote} {
    while (!text_.empty() && (text_.back() == '\n' || text_.back() == '\r' || is_padding(text_.back(), delimiter_))) {
        text_.remove_suffix(1);
    }
}

[[gnu::always_inline]] inline std::size_t Cells::cell_end(std::size_t from) const {
    if (delimiter_ == no_delimiter || delimiter_ == blanks) {
        return delimiter_ == blanks ? find_any(text_, from, ' ', '\t') : text_.size();
    }
    while (dialect_.escapes && (from = find_any(text_, from, delimiter_, '\\')) + 1 < text_.size() &&
           text_[from] == '\\') {
        from += 2;
    }
    return find_any(text_, from, delimiter_);
}

// The cell ends at the last blank in the gutter, so that a later row's cell may reach into it from either side.
std::string_view Cells::next_aligned() {
    const std::size_t start = at_;
    std::size_t end = text_.size();
    if (passed_ < dialect_.gutters.size()) {
        const Gutter gutter = dialect_.gutters[passed_++];
        std::size_t at = start;
        for (std::size_t column = characters_; at < text_.size() && column < gutter.end; ++column) {
            if (text_[at] == ' ' && column >= gutter.begin) {
                end = at;
                characters_ = column + 1;
            }
            for (++at; at < text_.size() && !starts_character(text_[at]);) {
                ++at;
            }
        }
        misaligned_ = misaligned_ || (at < text_.size() && end == text_.size());
        end = at < text_.size() ? end : text_.size();
    }
    at_ = end + 1;
    return trim(text_.substr(start, end - start));
}

std::string_view Cells::next() {
    if (delimiter_ == blanks && !dialect_.gutters.empty()) {
        return next_aligned();
    }
    std::size_t start = at_;
    while (start < text_.size() && is_padding(text_[start], delimiter_)) {
        ++start;
    }
    const std::size_t close =
        start < text_.size() && text_[start] == quote_ ? closing_quote(text_, start, dialect_.escapes) : npos;
    const bool takes_rest = delimiter_ == blanks && passed_++ == dialect_.last_cell;
    const std::size_t end = takes_rest ? text_.size() : cell_end(close == npos ? start : close);
    at_ = end + 1;
    quoted_ = close != npos && trim(text_.substr(close + 1, end - close - 1)).empty();
    misquoted_ = misquoted_ || (close != npos && !quoted_);
    return quoted_ ? text_.substr(start + 1, close - start - 1) : std::string_view{text_.data() + start, end - start};
}

std::size_t Cells::count() {
    std::size_t cells = 0;
    for (; more(); next()) {
        ++cells;
    }
    return cells;
}

std::vector<std::string_view> cut_record(std::string_view record, const Dialect& dialect) {
    std::vector<std::string_view> cells;
    for (Cells each{record, dialect}; each.more() && cells.size() < 1 << 20;) {
        cells.push_back(unpadded(each.next()));
    }
    return cells;
}

// A chunk cannot know whether it starts inside quotes. Each guesses that it does not, and one whose guess does not
// meet the end of the chunk before is scanned again.
RecordIndex index_records(std::string_view text, std::size_t begin, std::size_t limit, const Dialect& dialect,
                          Progress& progress, std::size_t grain) {
    progress.begin("Finding rows", limit - begin);
    std::vector<Stretch> stretches(ceil_div(limit - begin, grain));
    parallel_chunks(limit - begin, grain, [&](std::uint64_t from, std::uint64_t to) {
        // A wrong guess may open a quote that never closes, so it sees only a little further.
        const std::string_view near = text.substr(0, begin + to + grain);
        const std::size_t line = from == 0 ? begin : line_after(near, begin + from - 1, dialect);
        Stretch& stretch = stretches[from / grain];
        stretch.scan(near, record_from(near, line, dialect), begin + to, dialect);
        stretch.begin = stretch.end >= near.size() && near.size() < text.size() ? npos : stretch.begin;
        progress.done += to - from;
    });
    RecordIndex index;
    std::vector<std::uint64_t> rows_before{0};
    std::size_t expected = record_from(text, begin, dialect);
    for (Stretch& stretch : stretches) {
        if (stretch.begin != expected || expected == npos) {
            stretch.scan(text, expected, std::min(begin + rows_before.size() * grain, limit), dialect);
        }
        expected = stretch.end;
        index.signs.add(stretch.signs);
        rows_before.push_back(rows_before.back() + stretch.starts.size());
    }
    index.starts = {rows_before.back() + 1, index_bytes(text.size() + 1)};
    index.starts.set(rows_before.back(), std::min(expected, text.size()));
    parallel_chunks(stretches.size(), 1, [&](std::uint64_t which, std::uint64_t /*end*/) {
        const Stretch stretch = std::move(stretches[which]);
        for (std::size_t i = 0; i < stretch.starts.size(); ++i) {
            index.starts.set(rows_before[which] + i, stretch.begin + stretch.starts[i]);
        }
    });
    return index;
}

}  // namespace clsort
