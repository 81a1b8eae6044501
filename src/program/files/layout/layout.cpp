#include "files/layout/layout.hpp"

#include "files/layout/survey.hpp"

namespace clsort {
namespace {

std::size_t after_lines(std::string_view text, std::size_t at, std::uint64_t lines) {
    for (Trail trail{text, at}; lines > 0 && at < text.size(); --lines, trail.reach(at)) {
        at = next_line(text, at);
    }
    return at;
}

Convention convention_of(std::string_view first_line, const TableOptions& options) {
    if (first_line.starts_with("##fileformat=VCF") || first_line.starts_with("##gff-version")) {
        return Convention::genomic;
    }
    return first_line.starts_with("@HD\tVN:") || first_line.starts_with("@SQ\tSN:") ? Convention::alignments
                                                                                    : options.convention;
}

Layout survey(std::string_view text, const TableOptions& options, std::vector<ColumnChoice> columns) {
    Survey survey{text, options, std::move(columns)};
    const ColumnChoice& first = survey.layout.columns.front();
    if (!first.name.empty()) {
        read_as_table(survey);
    } else if (Sample lines = survey.sample_at(survey.fixed_head, no_delimiter);
               first.text || !read_as_list(survey, lines)) {
        options.delimited ? read_as_table(survey) : read_as_lines(survey, std::move(lines));
    }
    return std::move(survey.layout);
}

/// Reads what was typed after -c. A header that really has a name such as a:desc or a,b wins.
struct ChoiceReader {
    std::string_view text;
    const TableOptions& options;
    std::optional<std::string> top{};

    std::vector<ColumnChoice> read(const std::string& typed) {
        const ColumnChoice whole = choose(typed);
        if (whole.name.find(',') == npos) {
            return {whole};
        }
        // What follows the name stays with the last part, since a date's format may have commas.
        std::vector<std::string> names = split(whole.name, ",");
        names.back() += typed.substr(whole.name.size());
        std::vector<ColumnChoice> parts(names.size());
        std::ranges::transform(names, parts.begin(), [&](const std::string& name) { return choose(name); });
        const bool one_name = std::ranges::any_of(parts, &std::string::empty, &ColumnChoice::name) ||
                              (is_in_top(whole.name) && (header_width({whole}) > 1 || header_width(parts) == 0));
        return one_name ? std::vector{whole} : parts;
    }

    ColumnChoice choose(const std::string& typed) {
        const std::vector<ColumnChoice> choices = read_choices(typed);
        return *std::find_if(choices.begin(), choices.end() - 1, [&](const ColumnChoice& choice) {
            return is_in_top(choice.name) && header_width({choice}) > 0;
        });
    }

    bool is_in_top(const std::string& name) {
        if (!top) {
            top = lower(text.substr(0, options.delimited ? 1 << 20 : 0));
        }
        return top->find(lower(name)) != npos;
    }

    /// 0 if no header has these columns.
    [[nodiscard]] std::size_t header_width(const std::vector<ColumnChoice>& columns) const {
        try {
            const Layout layout = survey(text, options, columns);
            return layout.header.empty() ? 0 : layout.width;
        } catch (const Failure&) {
            return 0;
        }
    }
};

}  // namespace

std::string_view last_lines(std::string_view text, std::uint64_t lines) {
    std::string_view rest = lines > 0 ? text.substr(0, text.find_last_not_of(" \t\r\n") + 1) : text;
    for (; lines > 0 && !rest.empty(); --lines) {
        rest.remove_suffix(line_end(rest).size());
        rest = rest.substr(0, rest.find_last_of("\r\n") + 1);
    }
    return text.substr(rest.size());
}

Survey::Survey(std::string_view whole, const TableOptions& user, std::vector<ColumnChoice> columns)
    : options{user}, begin{whole.size() - without_mark(whole).size()} {
    layout.text = whole;
    layout.columns = std::move(columns);
    const std::string_view first_line = whole.substr(begin, next_line(whole, begin) - begin);
    layout.newline = line_end(first_line).empty() ? "\n" : line_end(first_line);
    fixed_head = after_lines(whole, begin, options.header_lines.value_or(0));
    layout.tail = last_lines(whole.substr(fixed_head), options.footer_lines.value_or(0));
    text = layout.body();

    std::vector<std::string> comments;
    if (const Convention convention = convention_of(first_line, options); convention == Convention::genomic) {
        comments = {"#", "track ", "browser "};
        layout.chromosomes = 0;
    } else if (convention == Convention::alignments) {
        comments = {"@"};
        layout.chromosomes = 2;
    }
    layout.dialect = {no_delimiter, options.quote.value_or(layout.chromosomes ? no_quote : '"'),
                      options.long_quotes && options.delimited, options.comments.value_or(comments),
                      !options.comments && !layout.chromosomes};
    layout.dialect.escapes = options.escapes;
    // Excel takes the delimiter from such a line.
    if (lower(first_line.substr(0, 4)) == "sep=" && first_line.size() == 5 + line_end(first_line).size() &&
        first_line[4] != '"' && begin + first_line.size() <= text.size()) {
        named_delimiter = first_line[4];
        begin += first_line.size();
        fixed_head = std::max(fixed_head, begin);
    }
    keep_first(fixed_head);
}

void Survey::note_head() {
    const std::string_view last = trim(last_lines(layout.head.substr(std::min(begin, layout.head.size())), 1));
    const std::uint64_t line = line_at(text, last.data() - text.data());
    layout.notes.push_back(
        fmt::format("Line {}, {}, stays first as a heading{}; --header-lines sets how many lines do.", line,
                    quote(last), line > 1 ? ", with those above it" : ""));
}

void Survey::refuse_without_column(const SampledRecord& record) const {
    throw Doubt({{"column", ":text", "sorts whole rows", {":text"}}},
                "choose a column with --column, by name or number; line {} has {}", line_at(text, record.begin),
                record.listed());
}

void Survey::refuse_header_or_row(const SampledRecord& record, std::size_t rows) const {
    const auto keep = [&](std::size_t at) { return Advice{"header-lines", std::to_string(line_at(text, at) - 1)}; };
    throw Doubt({keep(record.end), keep(rows)}, "line {} may be a header or a row: it has {}",
                line_at(text, record.begin), record.listed());
}

std::string Layout::line(std::size_t position) const {
    const auto after = std::ranges::upper_bound(origins, position, {}, &Origin::begin);
    const std::size_t begin = after == origins.begin() ? 0 : after[-1].begin;
    const std::uint64_t lines = line_at(text.substr(begin), position - begin, dialect.only_line_feeds);
    return after == origins.begin() ? fmt::format("line {}", lines)
                                    : fmt::format("line {} of {}", after[-1].line + lines - 1, after[-1].file);
}

Layout find_layout(std::string_view text, const TableOptions& options) {
    if (options.bytes_only) {
        return {.text = text,
                .head = text.substr(0, 0),
                .newline = "\n",
                .dialect = {.quote = no_quote, .blank_rows = true, .only_line_feeds = true},
                .columns = {{.text = TextOrder{}, .index = whole_row}}};
    }
    ChoiceReader reader{text, options};
    std::vector<ColumnChoice> columns;
    for (const std::string& typed : options.columns) {
        std::ranges::move(reader.read(typed), std::back_inserter(columns));
    }
    columns.resize(std::max<std::size_t>(columns.size(), 1));
    for (ColumnChoice& column : columns) {
        if (!column.names_kind()) {
            const ColumnChoice usual = read_choices(options.usual_suffix).back();
            std::tie(column.kind, column.text) = std::tie(usual.kind, usual.text);
        }
    }
    return survey(text, options, std::move(columns));
}

}  // namespace clsort
