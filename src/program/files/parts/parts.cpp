#include "files/parts/parts.hpp"

#include <map>

#include "base/arithmetic.hpp"

namespace clsort {
namespace {

// The most memory that sorting takes for each row: its start, its place and the sort's copies; and for each column its
// key and where its text lies.
constexpr std::uint64_t bytes_each_row = 52;
constexpr std::uint64_t bytes_each_cell = 24;
constexpr std::uint64_t most_sampled_rows = 2048;

/// How many times its size the copy of a cell may take that is folded or numbered for its order.
std::uint64_t growth_of(const ColumnChoice& column) {
    const TextOrder order = column.text.value_or(TextOrder{});
    return order.nocase || order.natural || order.alphabetic ? (order.natural ? 3 : 2) * (order.alphabetic ? 2 : 1) : 0;
}

}  // namespace

Parts::Parts(TextView text, TableOptions options, Progress& progress) : text_{std::move(text)}, progress_{progress} {
    while (true) {
        layout = find_layout(text_.bytes, options);
        layout.origins = text_.origins;
        count_costs();
        if (!layout.list_separators.empty()) {
            read_list();
            return;
        }
        const RecordSigns signs = find_spans();
        if (options.delimited && !options.escapes && has_escapes(signs, layout)) {
            options.escapes = true;
        } else if (quotes_hold_lines(signs, options, layout) || !std::exchange(options.long_quotes, false)) {
            break;
        }
    }
    if (!options.long_quotes) {
        layout.notes.emplace_back("Quotes that do not close on their line are read as plain text.");
    }
    keep_last(options);
    take_comments();
}

void Parts::count_costs() {
    const std::size_t keys = layout.columns.size();
    row_cost_ = bytes_each_row + text_.sorter_bytes +
                keys * bytes_each_cell * (1 + (keys > Table::most_keys_cut_apart ? 1 : 0) + (text_.spelt_keys ? 1 : 0));
    // Different columns share a row's bytes, but one column may be named in several ways.
    std::map<std::size_t, std::uint64_t> growth;
    byte_cost_ = 0;
    for (const ColumnChoice& column : layout.columns) {
        byte_cost_ = std::max(byte_cost_, growth[column.index] += growth_of(column));
    }
    byte_cost_ += text_.mapping != nullptr ? 1 : 0;
}

bool Parts::make_room_for_ties() {
    // A version takes four bytes for a digit and its point, and a short address or number is padded.
    byte_cost_ += 2;
    row_cost_ += 24;
    if (!layout.list_separators.empty() || (count() == 1 && limit_from(layout.head.size()) == layout.body().size())) {
        return false;
    }
    find_spans();
    return true;
}

void Parts::read_list() {
    held_ = {&layout, index_items(layout.body(), layout.head.size(), layout.list_separators)};
    held_.index.signs.has_gaps = held_.index.signs.has_quotes = true;
    rows_ = held_.size();
    spans_.push_back({layout.head.size(), layout.body().size(), 0});
    add_samples();
    if (rows_ * row_cost_ + layout.body().size() * byte_cost_ > text_.budget) {
        throw Failure{
            Fault::usage,
            "its one line of {} numbers needs more memory than --memory allows; put each on a line of its own", rows_};
    }
}

// Lines stand in for rows, which are no more.
std::size_t Parts::limit_from(std::size_t begin) const {
    const std::string_view text = layout.body();
    const std::uint64_t further_samples =
        (layout.columns.size() - 1) * most_sampled_rows * (sizeof(SampledCell) + SampledCell::most_bytes);
    const std::uint64_t budget = text_.budget - std::min(further_samples, text_.budget / 4 * 3);
    const std::uint64_t most_each_byte = byte_cost_ + 1 + row_cost_ / (layout.dialect.blank_rows ? 1 : 2);
    if ((text.size() - begin) * most_each_byte <= budget) {
        return text.size();
    }
    const std::size_t block = std::clamp<std::uint64_t>(budget / row_cost_ / 16, 1, 1 << 20);
    std::size_t limit = begin;
    for (std::uint64_t cost = 0; limit < text.size() && cost + block * most_each_byte <= budget;) {
        const std::string_view more = text.substr(limit, block);
        const std::size_t feeds = count_bytes(more, '\n');
        const std::size_t returns = more.find('\r') != npos ? count_bytes(more, '\r') : 0;
        const std::size_t lines = layout.newline == "\r\n" ? std::max(feeds, returns) : feeds + returns;
        // A cell with a doubled quote is copied.
        cost += more.size() * (byte_cost_ + (more.find(layout.dialect.quote) != npos ? 1 : 0)) + lines * row_cost_;
        limit += more.size();
    }
    return std::max(limit, begin + 1);
}

/// Drops the part that is held, and any other pages of a file than these.
void Parts::hold_only(std::size_t begin, std::uint64_t size) {
    held_ = {};
    held_part_ = npos;
    if (layout.text.size() > std::max<std::uint64_t>(1 << 16, text_.budget / 1024)) {
        os::trim_heap();
    }
    if (text_.mapping != nullptr) {
        text_.mapping->release(layout.text.substr(begin, size));
    }
}

void Parts::load(std::size_t which) {
    // The last row goes on past the limit.
    constexpr std::size_t overhang = 1 << 17;
    const Span& span = spans_[which];
    hold_only(span.begin, span.limit - span.begin + overhang);
    held_ = {&layout,
             index_records(layout.body(), std::min(span.begin, layout.body().size()),
                           std::min(span.limit, layout.body().size()), layout.dialect, progress_),
             span.first_row};
    // The record of an open quote is all the rest of the text, and is never sorted.
    if (!held_.index.signs.open_quote) {
        held_.cut_key_cells();
    }
    held_part_ = which;
}

void Parts::add_samples() {
    // Tables often repeat after 2, 3, 4 or 12 rows.
    constexpr std::uint64_t thinning = 7;
    if (held_.first_row == 0) {
        samples.assign(layout.columns.size(), {});
        sample_step_ = 1;
    }
    const std::uint64_t end = held_.first_row + held_.size();
    while (end > most_sampled_rows * sample_step_) {
        sample_step_ *= thinning;
    }
    for (std::size_t key = 0; key < samples.size(); ++key) {
        std::erase_if(samples[key], [&](const SampledCell& cell) { return cell.row % sample_step_ != 0; });
        samples[key].reserve(ceil_div(end, sample_step_));
        for (std::uint64_t row = ceil_div(held_.first_row, sample_step_) * sample_step_; row < end;
             row += sample_step_) {
            const std::string_view cell = held_.cell(row - held_.first_row, key).value_or(CellText{}).text;
            samples[key].push_back({row, std::string{cell.substr(0, SampledCell::most_bytes)}});
        }
    }
}

RecordSigns Parts::find_spans() {
    RecordSigns signs;
    spans_.clear();
    rows_ = comments_ = 0;
    std::size_t begin = layout.head.size();
    do {
        hold_only(begin, text_.budget);
        spans_.push_back({begin, limit_from(begin), rows_});
        load(spans_.size() - 1);
        // A GFF file may end in sequences.
        const auto& found = held_.index.signs.comments;
        if (const auto fasta = std::ranges::find(found, "##FASTA", trim); layout.chromosomes && fasta != found.end()) {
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
        if (!signs.open_quote) {
            add_samples();
        }
        begin = held_.index.starts[held_.size()];
    } while (begin < layout.body().size());
    return signs;
}

void Parts::keep_last(const TableOptions& options) {
    const auto row =
        options.footer_lines || options.bytes_only || layout.chromosomes ? std::nullopt : find_totals(*this);
    if (!row) {
        return;
    }
    const std::uint64_t in_part = *row - holding(*row).first_row;
    layout.notes.push_back(
        fmt::format("The totals on {} stay last; --footer-lines 0 sorts them as a row.", held_.place(in_part)));
    layout.tail = layout.text.substr(held_.index.starts[in_part]);
    rows_ = *row;
    held_.index.starts.shorten(in_part + 1);
    spans_.resize(held_part_ + 1);
    for (std::vector<SampledCell>& cells : samples) {
        std::erase_if(cells, [&](const SampledCell& cell) { return cell.row >= rows_; });
    }
}

// Comments below the last row stay there. Any others go above the first.
void Parts::take_comments() {
    if (comments_ > 0 && rows_ > 0) {
        const Table& last = holding(rows_ - 1);
        const std::size_t last_row = last.index.starts[last.size() - 1];
        const std::size_t after = last_row + last.row(last.size() - 1).size();
        if (const std::size_t next = skip_blank_lines(layout.body(), after, layout.dialect.delimiter);
            next < layout.body().size()) {
            layout.tail = layout.text.substr(next);
        }
    }
    if (comments_ > 0 && (layout.dialect.hash_comments || !layout.dialect.header.empty()) && !layout.chromosomes) {
        layout.notes.push_back(
            fmt::format("{} kept apart from the rows, from {} on; --comment and --header-lines set which.",
                        counted(comments_, "comment or copy of the header is", "comments or copies of the header are"),
                        layout.line(first_comment_)));
    }
}

void Parts::for_comments(const std::function<void(std::string_view)>& visit) {
    for (std::size_t which = 0; comments_ > 0 && which < count(); ++which) {
        for (const std::string_view comment : part(which).index.signs.comments) {
            if (position_of(comment) < layout.body().size()) {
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
