#include "files/parts/joiner.hpp"

namespace clsort {
namespace {

/// The options that find the same columns in a file with no header.
TableOptions by_position(TableOptions options, const Layout& layout) {
    options.delimiter = layout.dialect.delimiter;
    if (options.delimited && !layout.columns.front().name.empty()) {
        options.columns.clear();
        for (const ColumnChoice& column : layout.columns) {
            options.columns.push_back(std::to_string(column.index + 1));
        }
    }
    return options;
}

}  // namespace

std::unique_ptr<Parts> Joiner::read(const Text& file, const TableOptions& options) const {
    try {
        return std::make_unique<Parts>(file.view({memory_}), options, progress_);
    } catch (const Failure&) {
        if (!by_position_ || !options.advised.empty()) {
            throw;
        }
        // A later file may have no header of its own, or too few rows to show its delimiter.
        auto parts = std::make_unique<Parts>(file.view({memory_}), *by_position_, progress_);
        if (parts->layout.width != width_) {
            throw;
        }
        return parts;
    }
}

void Joiner::check_agreement(const Parts& parts) const {
    const Layout& layout = parts.layout;
    if (!options_.delimited || (parts.rows() == 0 && layout.header.empty())) {
        return;
    }
    if (layout.dialect.delimiter != by_position_->delimiter) {
        throw Failure{Fault::usage, "its delimiter is {}, and that of {} is {}",
                      describe_delimiter(layout.dialect.delimiter), first_name_,
                      describe_delimiter(by_position_->delimiter.value_or(no_delimiter))};
    }
    if (!layout.header.empty() && cut_record(layout.header, layout.dialect) != cut_record(header_, layout.dialect)) {
        throw Failure{Fault::usage, "its header, {}, is not that of {}", quote(trim(layout.header)), first_name_};
    }
    if (!header_.empty() && layout.width != width_) {
        throw Failure{Fault::usage, "its rows have {}, and those of {} have {}", counted(layout.width, "cell", "cells"),
                      first_name_, width_};
    }
}

// A line that the first file has too is written once.
void Joiner::keep_titles(const Layout& layout, bool first) {
    const std::string_view head = without_mark(layout.head);
    for (std::size_t at = 0; at < head.size(); at = next_line(head, at)) {
        const std::string_view whole = head.substr(at, next_line(head, at) - at);
        const std::string line{whole.substr(0, whole.size() - line_end_size(whole))};
        const bool in_header = options_.delimited && whole.data() >= layout.header.data() &&
                               whole.data() < layout.header.data() + layout.header.size();
        if (in_header || trim(line).empty() || !titles_.insert(line).second) {
            continue;
        }
        if (!first) {
            joined_.further_titles += line + (newline_.empty() ? "\n" : newline_);
        }
        constexpr std::size_t bytes_each_title = 96;
        title_bytes_ += 2 * line.size() + bytes_each_title;
        if (title_bytes_ > memory_) {
            throw Failure{Fault::usage,
                          "the lines above its rows are too many to compare with the other files' within --memory"};
        }
    }
}

void Joiner::add(const Text& file, const std::string& name) {
    if ((options_.delimited ? trim(file.bytes) : file.bytes).empty()) {
        return;
    }
    const bool first = !by_position_;
    const auto parts = read_or_advise(
        options_, [&](const TableOptions& options) { return read(file, options); },
        " (a flag applies to each of the files)");
    const Layout& layout = parts->layout;
    if (!layout.list_separators.empty()) {
        throw Failure{Fault::usage, "it is one line of numbers, which cannot be joined to other files"};
    }
    if (first) {
        by_position_ = by_position(options_, layout);
        first_name_ = name;
        joined_.encoding = file.encoding;
        width_ = layout.width;
        header_ = layout.header;
    }
    check_agreement(*parts);
    if (newline_.empty() && file.bytes.find_first_of("\r\n") != npos) {
        newline_ = layout.newline;
    }
    keep_titles(layout, first);
    const auto is_open = [&](std::string_view lines) {
        return !lines.empty() && without_line_end(lines, layout.dialect) == lines;
    };
    const std::string newline = newline_.empty() ? "\n" : newline_;
    const std::size_t begin = first ? 0 : layout.head.size();
    const std::string_view rows = layout.body().substr(begin);
    if (!rows.empty()) {
        spool_.append(std::exchange(line_is_open_, is_open(rows)) ? newline : "");
        joined_.origins.push_back({spool_.size(), name, line_at(layout.text, begin)});
        file.for_blocks(rows, [&](std::string_view block) { spool_.append(block); });
    }
    file.for_blocks(layout.tail, [&](std::string_view block) { tails_.append(block); });
    tails_.append(is_open(layout.tail) ? newline : "");
}

Text Joiner::finish(TableOptions& options) {
    spool_.append(line_is_open_ ? newline_ : "");
    joined_.tails = std::make_unique<Text>(tails_.finish());
    options.footer_lines = 0;
    return spool_.finish(std::move(joined_));
}

}  // namespace clsort
