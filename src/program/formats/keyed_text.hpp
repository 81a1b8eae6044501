#pragma once

#include "formats/column.hpp"
#include "formats/key_sorter.hpp"
#include "formats/output.hpp"
#include "formats/text_source.hpp"

namespace clsort {

/// A text whose layout and columns are understood. Making one finds all that is wrong with the text.
class KeyedText {
public:
    /// All the arguments must outlive it.
    KeyedText(const Text& text, const TableOptions& options, const Allowance& allowed, Progress& progress);

    /// Sorts the rows, through runs on disk if they do not fit the allowed memory. `writing` is called before the first
    /// byte.
    void write_sorted(const SortOptions& wanted, KeySorter& sorter, Output& output,
                      const std::function<void()>& writing);

    /// Names the first row that is out of order, if one is.
    std::optional<std::string> find_disorder(const SortOptions& wanted);

    /// What the user should hear of.
    [[nodiscard]] std::vector<std::string> notes() const;

    Parts parts;
    std::vector<Column> columns;

private:
    const Text& text_;
    const Allowance& allowed_;
    Progress& progress_;
};

}  // namespace clsort
