// What columns of numbers and of dates share: a pass over the cells, on all cores.
//
// How to read a cell can depend on any other. So a pass reads in one way and notes what it sees; it stops at the first
// cell that rules that way out, and the next pass tries another.
#pragma once

#include <array>
#include <atomic>
#include <mutex>

#include "data/parallel.hpp"
#include "formats/column.hpp"
#include "formats/numbers.hpp"

namespace clsort {

inline constexpr std::uint64_t no_row = ~std::uint64_t{0};

/// For each of some traits, the first row that has it.
struct Sightings {
    std::array<std::uint64_t, 10> first{no_row, no_row, no_row, no_row, no_row, no_row, no_row, no_row, no_row, no_row};

    [[nodiscard]] bool has(unsigned trait) const { return first[trait] != no_row; }
};

struct ColumnScan {
    const Table& table;
    std::size_t index;
    const TableOptions& options;
    Progress& progress;
    std::uint64_t first_row;  ///< The first whose cell is not missing.
    Column column{};
    Sightings seen{};
    std::uint64_t stop = no_row;  ///< The row that ended the last pass early.

    /// Throws if the row has too many cells or too few.
    [[nodiscard]] std::string_view cell(std::uint64_t row) const;

    /// The cell of `first_row`; empty if all are missing.
    [[nodiscard]] std::string_view first_cell() const { return first_row < table.size() ? cell(first_row) : ""; }

    /// "a date like that on line 2, '2020-03-04'".
    [[nodiscard]] std::string like_first(std::string_view kind) const;

    /// "line 3 has '1,5'".
    [[nodiscard]] std::string cite(std::uint64_t row) const;

    /// Reports a cell that is not what the column holds, with any flag that might help.
    [[noreturn]] void refuse(std::uint64_t row, std::string_view expected) const;

    /// Makes keys of this type from read(cell, see), which gives nothing to stop the pass, and may call see(trait).
    /// Returns whether it reached the end.
    template <class Read>
    bool pass(KeyType type, Read read) {
        constexpr std::uint64_t grain = 1 << 14;
        progress.begin("Parsing", table.size());
        column.type = type;
        column.keys = {};
        column.keys = {table.size(), type.bytes};
        column.missing.assign(table.size() / 64 + 1, 0);
        column.missing_count = 0;
        seen = {};
        std::atomic<std::uint64_t> earliest = no_row;
        std::mutex mutex;
        parallel_chunks(table.size(), grain, [&](std::uint64_t row, std::uint64_t end) {
            if (row > earliest) {
                return;
            }
            progress.done += end - row;
            Sightings mine;
            std::uint64_t missing = 0;
            const auto see = [&](unsigned trait) { mine.first[trait] = std::min(mine.first[trait], row); };
            for (; row < end; ++row) {
                const auto text = table.cell(row, index);
                if (text && is_missing(*text)) {
                    column.missing[row / 64] |= std::uint64_t{1} << row % 64;
                    ++missing;
                } else if (const std::optional<std::uint64_t> key = text ? read(*text, see) : std::nullopt) {
                    column.keys.set(row, *key);
                } else {
                    break;
                }
            }
            const std::lock_guard lock{mutex};
            earliest = std::min(earliest.load(), row < end ? row : no_row);
            column.missing_count += missing;
            for (std::size_t trait = 0; trait < seen.first.size(); ++trait) {
                seen.first[trait] = std::min(seen.first[trait], mine.first[trait]);
            }
        });
        stop = earliest;
        return stop == no_row;
    }
};

void read_numbers(ColumnScan& scan);
void read_dates(ColumnScan& scan);

}  // namespace clsort
