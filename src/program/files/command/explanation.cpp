#include "files/command/explanation.hpp"

#include <fmt/ranges.h>

namespace clsort {
namespace {

std::string fact(std::string_view name, std::string_view value) {
    return fmt::format("{:<13}{}\n", std::string{name} + ':', printable(value));
}

std::string describe_lines(std::string_view text) {
    text = trim(without_mark(text));
    return text.empty() ? "nothing" : counted(count_lines(text), "line", "lines");
}

std::string describe_comments(const Dialect& dialect) {
    if (dialect.hash_comments) {
        return "lines that start with '#', and lack the rows' shape";
    }
    std::vector<std::string> starts = dialect.comments;
    std::ranges::transform(starts, starts.begin(), [](const std::string& start) { return quote(start); });
    return starts.empty() ? "none" : fmt::format("lines that start with {}", fmt::join(starts, " or "));
}

std::string describe_column(const Layout& layout, const Column& column, bool descending) {
    const ColumnChoice& choice = layout.columns[column.key];
    const char* direction = choice.descending.value_or(descending) ? "descending" : "ascending";
    if (choice.index == whole_row) {
        return fmt::format("whole rows: {}; {}", column.description, direction);
    }
    const auto names = cut_record(layout.header, layout.dialect);
    const std::string_view name =
        choice.index - layout.unnamed < names.size() ? names[choice.index - layout.unnamed] : "";
    return fmt::format("{}{}: {}; {}", choice.index + 1, name.empty() ? "" : ", " + quote(name), column.description,
                       direction);
}

}  // namespace

std::string explain_file(std::string_view format, Compression compression) {
    return fact("Format", format) + fact("Compression", name_of(compression));
}

std::string explain_text(const Text& text, const TextSort& keyed, const SortOptions& wanted) {
    const Layout& layout = keyed.parts.layout;
    const Dialect& dialect = layout.dialect;
    std::string lines = fact("Encoding", text.encoding);
    lines += fact("Delimiter", layout.list_separators.empty()
                                   ? describe_delimiter(dialect.delimiter) +
                                         (dialect.gutters.empty() ? "" : ", between aligned columns")
                                   : "those of one line of numbers");
    lines += fact("Quote", dialect.quote == no_quote
                               ? "none"
                               : fmt::format("{}{}", dialect.quote, dialect.long_quotes ? "" : ", within a line"));
    lines += fact("Comments", describe_comments(dialect));
    lines += fact("Header", layout.header.empty()
                                ? "none"
                                : fmt::format("{}, {}", layout.line(layout.header.data() - layout.text.data()),
                                              quote(trim(layout.header))));
    lines += fact("Stays first", describe_lines(layout.head)) + fact("Stays last", describe_lines(layout.tail));
    lines += fact("Rows", fmt::format("{}, of {}", keyed.parts.rows(), counted(layout.width, "cell", "cells")));
    for (const Column& column : std::span{keyed.columns}.first(layout.columns.size())) {
        lines += fact("Column", describe_column(layout, column, wanted.descending));
    }
    lines +=
        fact("Sorted in", keyed.parts.count() == 1 ? "memory" : fmt::format("{} runs on disk", keyed.parts.count()));
    for (const std::string& note : keyed.notes()) {
        lines += fact("Note", note);
    }
    return lines;
}

std::string explain_array(const ArrayLayout& layout, std::size_t axis) {
    const std::string keys = fmt::format("{}{}, {}-endian", layout.code.empty() ? "" : layout.code + " as ",
                                         layout.type.name, layout.big_endian ? "big" : "little");
    if (layout.shape.empty()) {
        return fact("Keys", keys);
    }
    return fact("Keys", keys) +
           fact("Shape", fmt::format("{}, in {} order", fmt::join(layout.shape, " x "),
                                     layout.fortran_order ? "Fortran" : "C")) +
           fact("Axis", std::to_string(axis));
}

}  // namespace clsort
