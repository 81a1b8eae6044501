// Tells quotes that hold several lines from stray ones, as in 5" or "the, that only seem to.
#include "files/layout/sample.hpp"
#include "files/parts/parts.hpp"

namespace clsort {
namespace {

/// Whether each line of a record would do as a row: it has all the cells, and values where the first line has.
bool lines_are_rows(std::string_view record, const Layout& layout) {
    Dialect by_lines = layout.dialect;
    by_lines.long_quotes = false;
    const Sample lines{record, 0, by_lines};
    const auto is_row = [&](const SampledRecord& line) {
        const auto misfits = [&](std::size_t at, auto cell) {
            return is_value(lines.records[0].cell(at)) && is_word(cell);
        };
        return (by_lines.delimiter == blanks || line.cells.size() == layout.width) && !line.any_cell(misfits);
    };
    return lines.records.size() > 1 && std::ranges::all_of(lines.records, is_row);
}

bool is_misquoted(std::string_view record, const Dialect& dialect) {
    Cells cells{record, dialect};
    return cells.count() > 0 && cells.misquoted();
}

}  // namespace

bool has_escapes(const RecordSigns& signs, const Layout& layout) {
    Dialect escaping = layout.dialect;
    escaping.escapes = true;
    const auto fits = [&](std::size_t at, const Dialect& dialect, std::size_t width) {
        const std::size_t end = record_end(layout.text.substr(0, at + Trail::step), at, dialect);
        Cells cells{layout.text.substr(at, end == npos ? 0 : end - at), dialect};
        return end != npos && (cells.count() == width || dialect.delimiter == blanks) && !cells.misquoted();
    };
    if (signs.backslashed.empty() || may_have_escapes(layout.header, escaping)) {
        return may_have_escapes(layout.header, escaping) &&
               Cells{layout.header, escaping}.count() == Sample{layout.text, layout.head.size(), escaping}.width;
    }
    const std::size_t width =
        layout.header.empty() ? Sample{layout.text, layout.head.size(), layout.dialect}.width : layout.width;
    return std::ranges::all_of(signs.backslashed, [&](std::size_t at) { return fits(at, escaping, width); }) &&
           !std::ranges::all_of(signs.backslashed, [&](std::size_t at) { return fits(at, layout.dialect, width); });
}

bool quotes_hold_lines(const RecordSigns& signs, const TableOptions& options, Layout& layout) {
    const char delimiter = layout.dialect.delimiter;
    const bool rarely_quoted =
        delimiter == blanks || (delimiter == no_delimiter && options.convention != Convention::table);
    bool any_true = options.quote.has_value();
    std::optional<std::size_t> stray;
    std::optional<std::size_t> doubtful;
    Trail trail{layout.text, 0};
    for (const std::size_t at : options.quote ? std::vector<std::size_t>{} : signs.long_records) {
        trail.reach(at);
        const std::string_view record = layout.text.substr(at, record_end(layout.text, at, layout.dialect) - at);
        if (!lines_are_rows(record, layout)) {
            any_true = true;
        } else if (rarely_quoted || is_misquoted(record, layout.dialect)) {
            stray = stray.value_or(at);
        } else {
            doubtful = doubtful.value_or(at);
        }
    }
    if (signs.open_quote && (any_true || (!rarely_quoted && delimiter != '\t' && !stray))) {
        throw Doubt({{"quote", "none", "reads quotes as plain text"}}, "{}: a quote is opened and never closed",
                    layout.line(*signs.open_quote));
    }
    if (!any_true && (stray || signs.open_quote)) {
        return false;
    }
    // TSV is written with quotes about as often as without, and CSV nearly always with them.
    if (stray || (doubtful && !any_true && delimiter == '\t')) {
        throw Doubt({{"quote", {layout.dialect.quote}}, {"quote", "none"}},
                    "{}: a quote may hold the lines that follow, or they may be rows",
                    layout.line(stray.value_or(doubtful.value_or(0))));
    }
    if (doubtful && !any_true) {
        layout.notes.push_back(fmt::format(
            "The quote on {} holds lines that look like rows; --quote none makes them so.", layout.line(*doubtful)));
    }
    return true;
}

}  // namespace clsort
