#include "devices/measure/text_table.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "terminal/terminal.hpp"

namespace clsort {

TextTable::TextTable(const std::vector<std::string>& headings) {
    for (const std::string& heading : headings) {
        add_words(heading);
    }
}

std::string TextTable::text(std::size_t gap) const {
    std::vector<std::size_t> widths;
    for (const auto& row : rows_) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], display_width(row[column].text));
        }
    }
    std::string text;
    for (const auto& row : rows_) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::size_t spare = widths[column] - display_width(row[column].text);
            text.append(row[column].number ? spare : 0, ' ').append(row[column].text);
            text.append(gap + (row[column].number ? 0 : spare), ' ');
        }
        text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
    }
    return text;
}

}  // namespace clsort
