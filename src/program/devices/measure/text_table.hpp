#pragma once

#include <string>
#include <vector>

namespace clsort {

/// Cells in columns, for a terminal. Words keep to the left of their column, and numbers to the right.
class TextTable {
public:
    /// The first row starts with these words.
    explicit TextTable(const std::vector<std::string>& headings = {});

    void start_row() { rows_.emplace_back(); }
    void add_words(std::string text) { rows_.back().push_back({std::move(text), false}); }
    void add_number(std::string text) { rows_.back().push_back({std::move(text), true}); }

    /// `gap` spaces part the columns.
    [[nodiscard]] std::string text(std::size_t gap = 2) const;

private:
    struct Entry {
        std::string text;
        bool number;
    };

    std::vector<std::vector<Entry>> rows_{1};
};

}  // namespace clsort
