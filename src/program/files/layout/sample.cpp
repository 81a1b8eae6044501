#include "files/layout/sample.hpp"

#include <deque>
#include <map>

#include "files/cells/letters.hpp"
#include "files/cells/missing.hpp"

namespace clsort {
namespace {

constexpr std::size_t most_records = 200;
constexpr std::size_t enough_bytes = 1 << 20;
constexpr std::size_t enough_cells = 1 << 15;
constexpr std::size_t most_comments = 50;

/// Until the rows' shape is known, a line above them that starts with # and has no value is taken for a comment too.
bool is_comment_above(std::string_view text, std::size_t at, const Dialect& dialect) {
    if (dialect.is_comment(text.substr(at))) {
        return true;
    }
    if (!dialect.hash_comments || dialect.shape || text[at] != '#') {
        return false;
    }
    const SampledRecord record = sample_record(text, at, next_line(text, at), dialect);
    return std::ranges::none_of(record.cells, is_value) && !is_missing(record.cell(0));
}

/// Takes the comments at the top, however many they are, and keeps the last few. Returns where the rows start.
std::size_t take_comments(std::string_view text, std::size_t begin, Sample& sample) {
    Dialect& dialect = sample.dialect;
    std::deque<std::size_t> starts;
    std::size_t at = begin;
    for (Trail trail{text, at}; at < text.size() && is_comment_above(text, at, dialect);
         at = skip_blank_lines(text, next_line(text, at), dialect.delimiter)) {
        trail.reach(at);
        starts.push_back(at);
        if (starts.size() > most_comments) {
            starts.pop_front();
        }
    }
    // With no other rows, these are the rows.
    if (at == text.size() && dialect.hash_comments && !dialect.shape) {
        dialect.hash_comments = false;
        return begin;
    }
    for (const std::size_t start : starts) {
        sample.records.emplace_back(sample_record(text, start, next_line(text, start), dialect)).comment = true;
    }
    sample.has_hashes = !starts.empty();
    return at;
}

}  // namespace

SampledRecord sample_record(std::string_view text, std::size_t begin, std::size_t end, const Dialect& dialect) {
    SampledRecord record{begin, end, cut_record(without_mark(text.substr(begin, end - begin)), dialect)};
    // NumPy and gnuplot write the header as a comment.
    if (dialect.delimiter == blanks && record.cells.size() > 1 && record.cells.front() == "#" &&
        dialect.gutters.empty() && (!dialect.shape || dialect.is_comment(text.substr(begin)))) {
        record.cells.erase(record.cells.begin());
    }
    return record;
}

bool is_rule(std::string_view line) {
    if (line.starts_with("```")) {
        return trim(line).find_first_of(" \t,;|") == npos;
    }
    std::size_t strokes = 0;
    std::size_t longest = 0;
    for (std::size_t at = 0; at < line.size(); ++at) {
        // Unicode's pieces of boxes start with these two bytes.
        const bool piece = line.substr(at, 2) == "\xE2\x94" || line.substr(at, 2) == "\xE2\x95";
        if (!piece && std::string_view{"-=+|:,; \t\r\n"}.find(line[at]) == npos) {
            return false;
        }
        strokes = piece || line[at] == '-' || line[at] == '=' || line[at] == ':' ? strokes + 1 : 0;
        longest = std::max(longest, strokes);
        at += piece ? 2 : 0;
    }
    return longest >= 3 || (line.starts_with('|') && line.find('-') != npos && line.find(' ') == npos);
}

std::size_t after_rules(std::string_view text, std::size_t at) {
    while (at < text.size() && is_rule(text.substr(at, next_line(text, at) - at))) {
        at = next_line(text, at);
    }
    return at;
}

std::size_t SampledRecord::filled() const {
    return cells.size() - std::ranges::count(cells, "");
}

std::string SampledRecord::listed() const {
    constexpr std::size_t most = 40;
    std::string list;
    for (std::size_t i = 0; i < std::min(cells.size(), most); ++i) {
        list += fmt::format("{}{}", i > 0 ? ", " : "", quote(cells[i]));
    }
    return list + (cells.size() > most ? ", ..." : "");
}

std::string folded_name(std::string_view name) {
    name = trim(name);
    name = name.size() > 1 && name.front() == '#' ? trim(name.substr(1)) : name;
    return name.find('"') == npos ? fold_case(name) : fold_case(undouble(name, '"'));
}

ColumnNames::ColumnNames(const SampledRecord& record) {
    const auto add = [](auto& names, std::string name, std::size_t column) {
        const auto [entry, is_new] = names.emplace(std::move(name), column);
        entry->second = is_new ? column : npos;
    };
    for (std::size_t column = 0; column < record.cells.size(); ++column) {
        add(written_, std::string{record.cells[column]}, column);
        add(folded_, folded_name(record.cells[column]), column);
    }
}

std::optional<std::size_t> ColumnNames::find(std::string_view name) const {
    const auto written = written_.find(std::string{trim(name)});
    const auto folded = folded_.find(folded_name(name));
    if (folded == folded_.end()) {
        return std::nullopt;
    }
    const std::size_t column = written != written_.end() ? written->second : folded->second;
    if (column == npos) {
        throw Failure{Fault::usage, "several columns are named {}; choose one by its number", quote(name)};
    }
    return column;
}

Sample::Sample(std::string_view text, std::size_t from, Dialect cut_by) : dialect{std::move(cut_by)}, begin{from} {
    std::map<std::size_t, std::size_t> widths;
    from = take_comments(text, skip_blank_lines(text, from, dialect.delimiter), *this);
    std::size_t rows = 0;
    Trail trail{text, from};
    for (std::size_t at = from, end = 0, all_cells = 0;
         at < text.size() && rows < most_records &&
         (rows < 3 || (at - from < enough_bytes && all_cells < enough_cells));
         at = skip_blank_lines(text, end, dialect.delimiter)) {
        trail.reach(at);
        const bool comment = dialect.is_comment(text.substr(at));
        has_hashes = has_hashes || text[at] == '#';
        end = comment ? npos : record_end(text, at, dialect);
        // A quote may only look unclosed in this dialect. If it is, finding the rows shows that.
        end = end == npos ? next_line(text, at) : end;
        if (comment || is_rule(text.substr(at, end - at))) {
            if (!comment && rows > 0 && records.back().end == at) {
                records.back().underlined = true;
            }
            continue;
        }
        ++rows;
        const std::size_t cells = records.emplace_back(sample_record(text, at, end, dialect)).cells.size();
        all_cells += cells;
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

Sample Sample::with_shape(std::string_view text) && {
    dialect.shape = shape_of(first_row(), records.end(), width);
    return has_hashes && dialect.hash_comments && !aligned ? Sample{text, begin, dialect} : std::move(*this);
}

Tally::Tally(Sample::Place first, Sample::Place end, std::size_t column) {
    for (; first != end; ++first) {
        const std::string_view cell = first->cell(column);
        const bool word = is_word(cell);
        words += word ? 1 : 0;
        values += !word && has_digit(cell) && !is_missing(cell) ? 1 : 0;
    }
}

RowShape shape_of(Sample::Place rows, Sample::Place end, std::size_t width) {
    constexpr std::ptrdiff_t enough_rows = 20;
    RowShape shape{width};
    for (std::size_t column = 0; column < width; ++column) {
        shape.holds_values.push_back(Tally{rows, rows + std::min(end - rows, enough_rows), column}.mostly_values());
    }
    return shape;
}

}  // namespace clsort
