#include "files/records/dialect.hpp"

#include "files/cells/missing.hpp"
#include "files/kinds/kind.hpp"
#include "files/records/records.hpp"

namespace clsort {
namespace {

/// Whether the record has as many cells as the rows, and no word where they have values.
bool has_shape(std::string_view record, const Dialect& dialect, const RowShape& shape) {
    std::size_t count = 0;
    std::size_t values = 0;
    for (Cells cells{record, dialect}; cells.more(); ++count) {
        const std::string_view cell = unpadded(cells.next());
        if (count < shape.cells && shape.holds_values[count]) {
            if (is_word(cell)) {
                return false;
            }
            ++values;
        }
    }
    return count == shape.cells || (count > shape.cells && dialect.delimiter == blanks && values > 0);
}

bool starts_like_a_comment(std::string_view line) {
    const std::size_t hashes = std::min(line.find_first_not_of('#'), line.size());
    const char next = hashes < line.size() ? line[hashes] : ' ';
    return next == ' ' || next == '\n' || next == '\r' || (hashes == 2 && is_letter(next));
}

}  // namespace

bool Dialect::is_comment(std::string_view rest) const {
    if (const std::string_view line = without_mark(rest); !header.empty() && line.starts_with(header)) {
        return find_any(line, header.size(), '\n', '\r') == header.size();
    }
    if (hash_comments && rest.starts_with('#')) {
        // An open quote in a comment must not have the whole text searched.
        const std::string_view near = rest.substr(0, next_line(rest, 0) + (1 << 16));
        const std::size_t end = record_end(near, 0, *this);
        return shape ? !has_shape(rest.substr(0, end == npos ? next_line(rest, 0) : end), *this, *shape)
                     : starts_like_a_comment(rest);
    }
    return std::ranges::any_of(comments, [&](const std::string& start) { return rest.starts_with(start); });
}

std::string name_of_delimiter(char delimiter) {
    return delimiter == no_delimiter
               ? "none"
               : (delimiter == blanks ? "blanks" : (delimiter == '\t' ? "tab" : std::string{delimiter}));
}

std::string describe_delimiter(char delimiter) {
    const std::string name = name_of_delimiter(delimiter);
    return name.size() == 1 ? quote(name) : name;
}

}  // namespace clsort
