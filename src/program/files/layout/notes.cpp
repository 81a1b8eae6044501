// Finds the lines below a table that are not rows: rules, and notes such as "Source: ..." or "(3 rows)".
#include "files/layout/survey.hpp"

namespace clsort {
namespace {

bool has_shape_of_rows(const SampledRecord& line, const Layout& layout) {
    // A footnote may have its number in a cell of its own.
    const std::size_t in_a_note = line.cell(0).size() <= 3 && line.cell(1).ends_with('.') ? 2 : 1;
    return layout.dialect.delimiter == blanks ? line.filled() > 0
                                              : line.filled() > in_a_note && line.cells.size() >= layout.width;
}

}  // namespace

void keep_notes(Survey& survey, Sample::Place rows, Sample::Place end) {
    constexpr int most_lines = 30;
    Layout& layout = survey.layout;
    const Dialect& dialect = layout.dialect;
    if (layout.width == 1 || rows == end) {
        return;
    }
    // From the last line up, while the lines lack the rows' shape.
    std::vector<SampledRecord> lines;
    for (std::size_t at = survey.text.size(); at > rows->end && std::ssize(lines) < most_lines;) {
        const std::string_view above = without_line_end(survey.text.substr(0, at), dialect);
        SampledRecord line = sample_record(survey.text, above.find_last_of("\r\n") + 1, at, dialect);
        const std::string_view bytes = survey.text.substr(line.begin, at - line.begin);
        if ((std::ranges::count(bytes, dialect.quote) % 2 != 0 && dialect.quote != no_quote) ||
            (has_shape_of_rows(line, layout) && !is_rule(bytes))) {
            break;
        }
        at = line.begin;
        lines.push_back(std::move(line));
    }
    // Where rows may have one cell, so may the last.
    const bool has_lone_cells = !lines.empty() && std::any_of(rows, end, [&](const SampledRecord& row) {
        return row.filled() == 1 && row.begin < lines.back().begin;
    });
    std::optional<std::size_t> gap;
    for (auto line = lines.end(); line != lines.begin();) {
        --line;
        const std::string_view bytes = survey.text.substr(line->begin, line->end - line->begin);
        const std::string_view first = line->cell(0);
        const bool heads_more = gap && line->filled() == 1 && line != lines.begin();
        const bool sentence = (first.find(' ') != npos || heads_more) && !dialect.is_comment(bytes);
        const bool alone =
            !has_lone_cells && (line->cells.size() == 1 || (line->filled() == 1 && first.find(": ") != npos));
        if (is_rule(line->cells.size() == 1 ? first : bytes) || (sentence && (gap || alone))) {
            layout.tail = layout.text.substr(gap.value_or(line->begin));
            layout.notes.push_back(fmt::format("From line {} on, the lines stay last; --footer-lines sets how many do.",
                                               line_at(survey.text, line->begin)));
            return;
        }
        gap = line->filled() == 0 ? gap.value_or(line->begin) : std::optional<std::size_t>{};
    }
}

}  // namespace clsort
