#pragma once

#include "files/layout/layout.hpp"

namespace clsort {

/// Neighbouring rows of a text, as many as can be sorted at once. They are numbered from 0.
struct Table {
    /// With more keys than this, each row is cut once for all of them.
    static constexpr std::size_t most_keys_cut_apart = 8;

    const Layout* layout = nullptr;
    RecordIndex index;
    std::uint64_t first_row = 0;                       ///< The number of row 0 among all the text's.
    std::vector<std::optional<CellText>> key_cells{};  ///< For each row and key, if there are many keys.

    [[nodiscard]] std::uint64_t size() const { return index.starts.size() - 1; }

    /// Byte for byte, with its line end if it has one.
    [[nodiscard]] std::string_view row(std::uint64_t number) const {
        const std::uint64_t begin = index.starts[number];
        const std::string_view bytes{layout->text.data() + begin, index.starts[number + 1] - begin};
        return index.signs.has_gaps ? without_gap(bytes) : bytes;
    }

    /// The cell in the layout's column number `key`, without its quotes, and empty if the row is too short. Nothing if
    /// the row does not fit the layout. An unquoted cell keeps its padding, unless that only aligns it.
    [[nodiscard]] std::optional<CellText> cell(std::uint64_t number, std::size_t key) const;

    void cut_key_cells();

    /// "line 12", for a message.
    [[nodiscard]] std::string place(std::uint64_t number) const;

private:
    [[nodiscard]] std::string_view without_gap(std::string_view bytes) const;
};

}  // namespace clsort
