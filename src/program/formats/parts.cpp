#include "formats/parts.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/list.hpp"
#include "formats/numbers.hpp"
#include "formats/quoting.hpp"
#include "formats/sample.hpp"

namespace clsort {
namespace {

// The most memory that sorting takes for each row: its start, its place and the sort's copies; and for each column its
// key and where its text lies.
constexpr std::uint64_t bytes_each_row = 52;
constexpr std::uint64_t bytes_each_cell = 24;

/// Whether a row's cells are all words, as no row of totals is.
bool is_words(const Table& table, std::uint64_t row) {
    const Sample cut{table.row(row), 0, table.layout->dialect};
    return cut.records.empty() || std::ranges::none_of(cut.records.front().cells, is_value);
}

}  // namespace

Parts::Parts(TextView text, const TableOptions& options, Progress& progress)
    : text_{std::move(text)},
      progress_{progress},
      row_cost_{bytes_each_row + bytes_each_cell * std::max<std::size_t>(options.columns.size(), 1)} {
    for (const bool long_quotes : {true, false}) {
        layout = find_layout(text_.bytes, options, long_quotes);
        layout.origins = text_.origins;
        if (!layout.list_separators.empty()) {
            read_list();
            return;
        }
        const RecordSigns signs = find_spans();
        if (quotes_hold_lines(signs, options, layout)) {
            if (!long_quotes) {
                layout.notes.emplace_back("Quotes that do not close on their line are read as plain text.");
            }
            keep_last(options);
            take_comments(signs, options);
            return;
        }
    }
}

void Parts::read_list() {
    held_ = {&layout, index_items(body(), layout.head.size(), layout.list_separators)};
    held_.index.signs.has_gaps = held_.index.signs.has_quotes = true;
    rows_ = held_.size();
    spans_.push_back({layout.head.size(), body().size(), 0});
    if (rows_ * row_cost_ + (text_.release ? body().size() : 0) > text_.budget) {
        throw Error{Fault::usage,
                    "its one line of {} numbers needs more memory than --memory allows; put each on a line of its own",
                    rows_};
    }
}

// Lines stand in for rows, which are no more.
std::size_t Parts::limit_from(std::size_t begin) const {
    const std::string_view text = body();
    // Text that is folded or numbered for its order is copied, and may grow.
    const auto is_copied = [](const ColumnChoice& column) { return column.nocase || column.natural; };
    const std::uint64_t byte_cost = (text_.release ? 1 : 0) + (std::ranges::any_of(layout.columns, is_copied) ? 2 : 0);
    if ((text.size() - begin) * (byte_cost + row_cost_ / 2 + 1) <= text_.budget) {
        return text.size();
    }
    const std::size_t block = std::clamp<std::uint64_t>(text_.budget / row_cost_ / 16, 1, 1 << 20);
    std::size_t limit = begin;
    for (std::uint64_t cost = 0; limit < text.size() && cost + block * (byte_cost + row_cost_ / 2) <= text_.budget;) {
        const std::string_view more = text.substr(limit, block);
        cost += more.size() * byte_cost + count_bytes(more, layout.newline.back()) * row_cost_;
        limit += more.size();
    }
    return std::max(limit, begin + 1);
}

void Parts::load(std::size_t which) {
    held_ = {};
    if (text_.release) {
        text_.release();
    }
    const Span& span = spans_[which];
    held_ = {&layout,
             index_records(body(), std::min(span.begin, body().size()), std::min(span.limit, body().size()),
                           layout.dialect, progress_),
             span.first_row};
    held_part_ = which;
}

RecordSigns Parts::find_spans() {
    RecordSigns signs;
    spans_.clear();
    rows_ = comments_ = 0;
    std::size_t begin = layout.head.size();
    do {
        spans_.push_back({begin, limit_from(begin), rows_});
        load(spans_.size() - 1);
        // A GFF file may end in sequences.
        const auto& found = held_.index.signs.comments;
        if (const auto fasta = std::ranges::find(found, "##FASTA", trim); layout.genomic && fasta != found.end()) {
            layout.tail = layout.text.substr(fasta->data() - layout.text.data());
            load(spans_.size() - 1);
        }
        signs.add(held_.index.signs);
        // They may be as many as the rows, so only a part's are held.
        first_comment_ =
            comments_ == 0 && !signs.comments.empty() ? position_of(signs.comments.front()) : first_comment_;
        comments_ += signs.comments.size();
        signs.comments = {};
        rows_ += held_.size();
        begin = held_.index.starts[held_.size()];
    } while (begin < body().size());
    return signs;
}

void Parts::keep_last(const TableOptions& options) {
    const auto row = options.footer_lines || layout.genomic ? std::nullopt : find_totals(held_);
    // Among lines of words, "total" is one more.
    if (!row || (is_words(held_, *row) && is_words(held_, 0))) {
        return;
    }
    layout.notes.push_back(
        fmt::format("The totals on {} stay last; --footer-lines 0 sorts them as a row.", held_.place(*row)));
    layout.tail = layout.text.substr(held_.index.starts[*row]);
    rows_ -= held_.size() - *row;
    held_.index.starts.shorten(*row + 1);
}

// Comments below the last row stay there. Any others go above the first.
void Parts::take_comments(const RecordSigns& signs, const TableOptions& options) {
    if (comments_ > 0 && rows_ > 0) {
        const Table& last = holding(rows_ - 1);
        const std::size_t last_row = last.index.starts[last.size() - 1];
        const std::size_t after = last_row + last.row(last.size() - 1).size();
        if (const std::size_t next = skip_blank_lines(body(), after, layout.dialect.delimiter); next < body().size()) {
            layout.tail = layout.text.substr(next);
        }
    }
    if (options.comments || layout.genomic) {
        return;
    }
    if (comments_ > 0) {
        layout.notes.push_back(fmt::format("{} kept apart from the rows, from {} on; --comment sets what starts one.",
                                           counted(comments_, "comment is", "comments are"),
                                           layout.line(first_comment_)));
    }
    if (signs.hash_row && *signs.hash_row < body().size() &&
        !is_missing(unpadded(
            Cells{body().substr(*signs.hash_row, next_line(body(), *signs.hash_row) - *signs.hash_row), layout.dialect}
                .next()))) {
        layout.notes.push_back(fmt::format("The row on {} starts with #; --comment '#' makes such lines comments.",
                                           layout.line(*signs.hash_row)));
    }
}

void Parts::for_comments(const std::function<void(std::string_view)>& visit) {
    for (std::size_t which = 0; comments_ > 0 && which < count(); ++which) {
        for (const std::string_view comment : part(which).index.signs.comments) {
            if (position_of(comment) < body().size()) {
                visit(comment);
            }
        }
    }
}

const Table& Parts::part(std::size_t which) {
    if (which != held_part_) {
        load(which);
    }
    return held_;
}

const Table& Parts::holding(std::uint64_t row) {
    return part(std::ranges::upper_bound(spans_, row, {}, &Span::first_row) - spans_.begin() - 1);
}

}  // namespace clsort
