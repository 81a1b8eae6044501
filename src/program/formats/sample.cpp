#include "formats/sample.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include "base/text.hpp"
#include "formats/dates.hpp"
#include "formats/encoding.hpp"
#include "formats/numbers.hpp"

namespace clsort {
namespace {

constexpr std::size_t most_records = 200;
constexpr std::size_t enough_bytes = 1 << 20;
constexpr std::size_t most_cells = 1 << 20;
constexpr std::size_t most_comments = 50;

SampledRecord cut_record(std::string_view text, std::size_t begin, std::size_t end, const Dialect& dialect) {
    SampledRecord record{begin, end, {}};
    for (Cells each{text.substr(begin, end - begin), dialect}; each.more() && record.cells.size() < most_cells;) {
        record.cells.push_back(unpadded(each.next()));
    }
    if (dialect.delimiter == blanks && record.cells.size() > 1 && record.cells.front() == "#") {
        record.cells.erase(record.cells.begin());
    }
    return record;
}

/// Takes the comments at the top, however many they are, and keeps the last few. Here any line that starts with # and
/// has no value is one, unless all are such. Returns where the rows start.
std::size_t take_comments(std::string_view text, std::size_t begin, Sample& sample) {
    const Dialect& dialect = sample.dialect;
    std::deque<std::size_t> starts;
    bool all_sure = true;
    std::size_t at = begin;
    for (; at < text.size(); at = skip_blank_lines(text, next_line(text, at), dialect.delimiter)) {
        if (!dialect.is_comment(text.substr(at))) {
            if (!dialect.hash_comments || text[at] != '#') {
                break;
            }
            const SampledRecord record = cut_record(text, at, next_line(text, at), dialect);
            if (std::ranges::any_of(record.cells, is_value) || is_missing(record.cell(0))) {
                break;
            }
            all_sure = false;
        }
        starts.push_back(at);
        if (starts.size() > most_comments) {
            starts.pop_front();
        }
    }
    if (at == text.size() && !all_sure) {
        return begin;
    }
    for (const std::size_t start : starts) {
        sample.records.emplace_back(cut_record(text, start, next_line(text, start), dialect)).comment = true;
    }
    return at;
}

}  // namespace

bool is_number(std::string_view cell) {
    return parse_number(cell, {'.'}) || parse_number(cell, {','});
}

bool is_value(std::string_view cell) {
    const std::string_view unit = find_unit(cell);
    return parse_number(cell, {'.', unit}) || parse_number(cell, {',', unit}) || parse_moment(cell);
}

bool is_word(std::string_view cell) {
    return !is_missing(cell) && !is_value(cell);
}

std::size_t SampledRecord::filled() const {
    return cells.size() - std::ranges::count(cells, "");
}

std::optional<std::size_t> SampledRecord::find(std::string_view name) const {
    const std::string folded = fold_case(trim(name));
    for (const bool exact : {true, false}) {
        const auto matches = [&](std::string_view cell) {
            // NumPy and gnuplot write the header as a comment.
            const std::string_view bare = cell.starts_with('#') && !name.starts_with('#') ? trim(cell.substr(1)) : cell;
            const std::string plain = undouble(bare, '"');
            return exact ? cell == trim(name) : fold_case(bare) == folded || fold_case(plain) == folded;
        };
        if (const auto found = std::ranges::find_if(cells, matches); found != cells.end()) {
            if (std::any_of(found + 1, cells.end(), matches)) {
                throw Error{Fault::usage, "several columns are named {}; choose one by its number", quote(name)};
            }
            return found - cells.begin();
        }
    }
    return std::nullopt;
}

Sample::Sample(std::string_view text, std::size_t begin, Dialect cut_by) : dialect{std::move(cut_by)} {
    std::map<std::size_t, std::size_t> widths;
    begin = take_comments(text, skip_blank_lines(text, begin, dialect.delimiter), *this);
    std::size_t rows = 0;
    for (std::size_t at = begin, end = 0;
         at < text.size() && rows < most_records && (rows < 3 || at - begin < enough_bytes);
         at = skip_blank_lines(text, end, dialect.delimiter)) {
        const bool comment = dialect.is_comment(text.substr(at));
        end = comment ? npos : record_end(text, at, dialect);
        // A quote may only look unclosed in this dialect. If it is, finding the rows shows that.
        end = end == npos ? next_line(text, at) : end;
        if (comment) {
            continue;
        }
        ++rows;
        const std::size_t cells = records.emplace_back(cut_record(text, at, end, dialect)).cells.size();
        const std::size_t votes = ++widths[cells];
        // Titles and notes are narrow, so any width above one beats one.
        if (std::pair{cells > 1, votes} >= std::pair{width > 1, agreeing}) {
            width = cells;
            agreeing = votes;
        }
    }
    width = rows == 0 && !records.empty() ? records.back().cells.size() : width;
}

Sample::Place Sample::first_row() const {
    return std::ranges::find(records, false, &SampledRecord::comment);
}

Tally::Tally(Sample::Place first, Sample::Place end, std::size_t column) {
    for (; first != end; ++first) {
        if (const std::string_view cell = first->cell(column); !is_missing(cell)) {
            ++(is_value(cell) ? values : words);
        }
    }
}

}  // namespace clsort
