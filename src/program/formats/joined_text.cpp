#include "formats/joined_text.hpp"

#include "base/text.hpp"
#include "formats/delimiter.hpp"
#include "formats/numbers.hpp"

namespace clsort {
namespace {

std::vector<std::string> names_in(const Layout& layout) {
    std::vector<std::string> names;
    for (Cells cells{layout.header, layout.dialect}; !layout.header.empty() && cells.more();) {
        names.emplace_back(unpadded(cells.next()));
    }
    return names;
}

/// The options that find the same columns in a file with no header.
TableOptions by_position(TableOptions options, const Layout& layout) {
    options.delimiter = layout.dialect.delimiter;
    for (std::size_t which = 0; options.delimited && which < options.columns.size(); ++which) {
        options.columns[which] = std::to_string(layout.columns[which].index + 1);
    }
    return options;
}

}  // namespace

std::unique_ptr<Parts> Joiner::read_later(const Text& file) const {
    TableOptions alike = options_;
    alike.delimiter = options_.delimited ? by_position_->delimiter : options_.delimiter;
    std::unique_ptr<Parts> parts;
    try {
        parts = std::make_unique<Parts>(file.view(memory_), alike, progress_);
    } catch (const Error&) {
        // It may have no header of its own.
        parts = std::make_unique<Parts>(file.view(memory_), options_.delimited ? *by_position_ : alike, progress_);
    }
    if (options_.delimited && !parts->layout.header.empty() && names_in(parts->layout) != names_) {
        throw Error{Fault::usage, "its header, {}, is not that of {}", quote(trim(parts->layout.header)), first_name_};
    }
    if (options_.delimited && parts->rows() > 0 && !names_.empty() && parts->layout.width != names_.size()) {
        throw Error{Fault::usage, "its rows have {}, and those of {} have {}",
                    counted(parts->layout.width, "cell", "cells"), first_name_, names_.size()};
    }
    return parts;
}

// A line that the first file has too is written once.
void Joiner::keep_titles(const Layout& layout, bool first) {
    const std::string_view head =
        layout.head.substr(layout.head.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    for (std::size_t at = 0; at < head.size(); at = next_line(head, at)) {
        const std::string_view whole = head.substr(at, next_line(head, at) - at);
        const std::string line{whole.substr(0, whole.size() - line_end_size(whole))};
        const bool in_header = options_.delimited && whole.data() >= layout.header.data() &&
                               whole.data() < layout.header.data() + layout.header.size();
        if (!in_header && !trim(line).empty() && titles_.insert(line).second && !first) {
            joined_.further_titles += line + newline_;
        }
    }
}

void Joiner::copy_lines(const Text& file, std::string_view lines, Spool& to) const {
    constexpr std::size_t block = 1 << 18;
    for (std::size_t at = 0; at < lines.size(); at += block) {
        to.append(lines.substr(at, block));
        file.mapping.release();
    }
    to.append(lines.empty() || line_end_size(lines) > 0 ? "" : newline_);
}

void Joiner::add(const Text& file, const std::string& name) {
    if (trim(file.bytes).empty()) {
        return;
    }
    const bool first = !by_position_;
    const std::unique_ptr<Parts> parts =
        first ? std::make_unique<Parts>(file.view(memory_), options_, progress_) : read_later(file);
    const Layout& layout = parts->layout;
    if (!layout.list_separators.empty()) {
        throw Error{Fault::usage, "it is one line of numbers, which cannot be joined to other files"};
    }
    if (first) {
        by_position_ = by_position(options_, layout);
        first_name_ = name;
        newline_ = layout.newline;
        names_ = names_in(layout);
        joined_.encoding = file.encoding;
    }
    keep_titles(layout, first);
    const std::size_t begin = first ? 0 : layout.head.size();
    const std::string_view rows = layout.text.substr(begin, layout.text.size() - layout.tail.size() - begin);
    joined_.origins.push_back({spool_.size(), name, line_at(layout.text, begin)});
    copy_lines(file, rows, spool_);
    copy_lines(file, layout.tail, tails_);
}

Text Joiner::finish(TableOptions& options) {
    Text text = spool_.finish();
    joined_.memory = std::move(text.memory);
    joined_.mapping = std::move(text.mapping);
    joined_.bytes = text.bytes;
    joined_.tails = std::make_unique<Text>(tails_.finish());
    options.footer_lines = 0;
    return std::move(joined_);
}

}  // namespace clsort
