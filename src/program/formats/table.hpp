#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "formats/layout.hpp"

namespace clsort {

/// Neighbouring rows of a text, as many as can be sorted at once. They are numbered from 0.
struct Table {
    const Layout* layout = nullptr;
    RecordIndex index;
    std::uint64_t first_row = 0;  ///< The number of row 0 among all the text's.

    [[nodiscard]] std::uint64_t size() const { return index.starts.size() - 1; }

    /// Byte for byte, with its line end if it has one.
    [[nodiscard]] std::string_view row(std::uint64_t number) const {
        const std::uint64_t begin = index.starts[number];
        const std::string_view bytes{layout->text.data() + begin, index.starts[number + 1] - begin};
        return index.signs.has_gaps ? without_gap(bytes) : bytes;
    }

    /// Without its quotes, and empty if the row is too short. Nothing if the row has more cells than it may, or fewer.
    /// An unquoted cell keeps its padding, unless blanks part the cells.
    [[nodiscard]] std::optional<CellText> cell(std::uint64_t number, std::size_t column) const;

    /// "line 12", for a message.
    [[nodiscard]] std::string place(std::uint64_t number) const;

private:
    [[nodiscard]] std::string_view without_gap(std::string_view bytes) const;
    [[nodiscard]] std::optional<CellText> cut_cell(std::string_view record, std::size_t column) const;
};

/// The last row that has any text, if that starts with "Total" or the like.
std::optional<std::uint64_t> find_totals(const Table& table);

}  // namespace clsort
