#include "formats/records.hpp"

#include <algorithm>
#include <utility>

#include "data/text.hpp"

namespace clsort {

bool RecordReader::at_cell_end() const {
    return at_ == text_.size() || text_[at_] == '\n' || text_[at_] == '\r' || text_[at_] == delimiter_;
}

std::string_view RecordReader::read_cell(std::uint64_t record_line) {
    const std::size_t start = at_;
    while (!at_cell_end() && text_[at_] == ' ') {
        ++at_;
    }
    std::optional<std::string_view> quoted;
    if (delimiter_ != no_delimiter && !at_cell_end() && text_[at_] == '"') {
        const std::size_t open = ++at_;
        for (; at_ < text_.size() && (text_[at_] != '"' || text_.substr(at_, 2) == "\"\""); ++at_) {
            line_ += text_[at_] == '\n' || (text_[at_] == '\r' && text_.substr(at_, 2) != "\r\n") ? 1 : 0;
            at_ += text_[at_] == '"' ? 1 : 0;
        }
        if (at_ == text_.size()) {
            throw Error{Fault::usage, "line {}: a quote is opened and never closed", record_line};
        }
        quoted = text_.substr(open, at_++ - open);
    }
    const std::size_t rest = at_;
    while (!at_cell_end()) {
        ++at_;
    }
    // Text after the closing quote makes the quotes part of the cell.
    return quoted && trim(text_.substr(rest, at_ - rest)).empty() ? *quoted : text_.substr(start, at_ - start);
}

bool RecordReader::next(Record& record) {
    while (at_ < text_.size()) {
        const std::size_t start = at_;
        record.line = line_;
        record.cells.assign(1, read_cell(record.line));
        while (at_ < text_.size() && text_[at_] == delimiter_) {
            ++at_;
            record.cells.push_back(read_cell(record.line));
        }
        at_ = std::min(at_ + (text_.substr(at_, 2) == "\r\n" ? 2 : 1), text_.size());
        ++line_;
        record.bytes = text_.substr(start, at_ - start);
        if (record.cells.size() > 1 || !trim(record.bytes).empty()) {
            return true;
        }
    }
    return false;
}

char guess_delimiter(std::string_view text) {
    char best = ',';
    std::pair<unsigned, std::size_t> best_score{0, 1};
    for (const char delimiter : {'\t', ';', ',', '|'}) {
        RecordReader reader{text, delimiter};
        Record record;
        std::size_t columns = 0;
        unsigned agreeing = 0;
        try {
            for (unsigned row = 0; row < 20 && reader.next(record); ++row) {
                columns = row == 0 ? record.cells.size() : columns;
                agreeing += record.cells.size() == columns ? 1 : 0;
            }
        } catch (const Error&) {
            // A quote may only look unclosed with this delimiter. If it is, the real reading says so.
            agreeing = std::min(agreeing, 1U);
        }
        // Commas also sit inside numbers, so they must agree on more rows than a tab or semicolon does.
        const std::pair score{agreeing, delimiter == '\t' || delimiter == ';' ? text.size() + columns : columns};
        if (columns > 1 && score > best_score) {
            best = delimiter;
            best_score = score;
        }
    }
    return best;
}

}  // namespace clsort
