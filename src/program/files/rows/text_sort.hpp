#pragma once

#include "files/columns/column.hpp"
#include "files/io/output.hpp"
#include "files/key_sorter.hpp"
#include "files/parts/loaded_text.hpp"

namespace clsort {

/// A text whose layout and columns are understood. Making one finds all that is wrong with the text.
class TextSort {
public:
    /// All the arguments must outlive it.
    TextSort(const Text& text, const TableOptions& options, const SortOptions& wanted, const Allowance& allowed,
             Progress& progress);

    /// Sorts the rows, through runs on disk if they do not fit the allowed memory, and returns how many it wrote.
    /// `writing` is called before the first byte.
    std::uint64_t write_sorted(KeySorter& sorter, Output& output, const std::function<void()>& writing);

    /// Names the first row that is out of order, if one is.
    std::optional<std::string> find_disorder();

    /// What the user should hear of.
    [[nodiscard]] std::vector<std::string> notes() const;

    Parts parts;
    /// One for each of the layout's, and then any that keep spellings apart for --unique.
    std::vector<Column> columns;

private:
    const Text& text_;
    const SortOptions& wanted_;
    const Allowance& allowed_;
    Progress& progress_;
};

/// Makes one, or stops with advice that has been tried.
std::unique_ptr<TextSort> understand(const Text& text, const TableOptions& options, const SortOptions& wanted,
                                     const Allowance& allowed, Progress& progress);

}  // namespace clsort
