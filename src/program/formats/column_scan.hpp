// What columns of numbers, dates and text share: a pass over the cells, on all cores.
//
// How to read a cell can depend on any other. So a pass reads in one way and notes what it sees; it stops at the first
// cell that rules that way out, and the next pass tries another.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>

#include "base/parallel.hpp"
#include "formats/column.hpp"
#include "formats/numbers.hpp"

namespace clsort {

inline constexpr std::uint64_t no_row = ~std::uint64_t{0};

/// For each of some traits, the first row that has it.
struct Sightings {
    Sightings() { first.fill(no_row); }

    [[nodiscard]] bool has(unsigned trait) const { return first[trait] != no_row; }
    void add(const Sightings& others);

    std::array<std::uint64_t, 14> first{};
};

/// A pass over one part. Its rows are numbered as in the whole text.
struct PartScan {
    Keys keys;
    Sightings seen{};
    std::uint64_t stop = no_row;
};

/// What became of a cell.
enum class Read : std::uint8_t { key, missing, stop };

/// Reads a part's cells. Each chunk of rows gets a function from reader(keys), which takes a cell, its row and
/// see(trait).
template <class Reader>
PartScan scan_part(const Table& table, std::size_t column, Keys keys, Progress& progress, Reader reader) {
    constexpr std::uint64_t grain = 1 << 14;
    progress.begin("Parsing", table.size());
    PartScan scan{std::move(keys)};
    scan.keys.missing.assign(table.size() / 64 + 1, 0);
    std::atomic<std::uint64_t> earliest = no_row;
    std::mutex mutex;
    parallel_chunks(table.size(), grain, [&](std::uint64_t row, std::uint64_t end) {
        if (table.first_row + row > earliest) {
            return;
        }
        progress.done += end - row;
        Sightings mine;
        std::uint64_t missing = 0;
        const auto see = [&](unsigned trait) {
            mine.first[trait] = std::min(mine.first[trait], table.first_row + row);
        };
        auto read = reader(scan.keys);
        for (; row < end; ++row) {
            const std::optional<CellText> cell = table.cell(row, column);
            const Read outcome = cell ? read(*cell, row, see) : Read::stop;
            if (outcome == Read::stop) {
                break;
            }
            if (outcome == Read::missing) {
                scan.keys.missing[row / 64] |= std::uint64_t{1} << row % 64;
                ++missing;
            }
        }
        const std::lock_guard lock{mutex};
        earliest = std::min(earliest.load(), row < end ? table.first_row + row : no_row);
        scan.keys.missing_count += missing;
        scan.seen.add(mine);
    });
    scan.stop = earliest;
    return scan;
}

/// Whether an unpadded cell is one of the marks that the user named.
inline bool is_named_missing(std::string_view cell, const TableOptions& options) {
    return std::ranges::find(options.missing, cell) != options.missing.end();
}

struct ColumnScan {
    Parts& parts;
    const TableOptions& options;
    Progress& progress;
    Column column;
    std::uint64_t first_row = 0;  ///< The first whose cell is not missing.
    Sightings seen{};
    std::uint64_t stop = no_row;  ///< The row that ended the last pass early.
    std::uint64_t missing_count = 0;

    /// Unpadded. Throws if the row has too many cells or too few.
    [[nodiscard]] std::string_view cell(std::uint64_t row) const;

    /// The cell of `first_row`; empty if all are missing.
    [[nodiscard]] std::string_view first_cell() const { return first_row < parts.rows() ? cell(first_row) : ""; }

    /// "line 3".
    [[nodiscard]] std::string place(std::uint64_t row) const;

    /// "a date like that on line 2, '2020-03-04'".
    [[nodiscard]] std::string like_first(std::string_view kind) const;

    /// "line 3 has '1,5'".
    [[nodiscard]] std::string cite(std::uint64_t row) const;

    /// Reports a cell that is not what the column holds, with any flag that might help.
    [[noreturn]] void refuse(std::uint64_t row, std::string_view expected) const;

    /// Scans each part in one way, which becomes the column's. Returns whether it reached the end.
    bool pass(KeyType type, const std::function<PartScan(const Table&)>& scan);

    /// The same for values. parse(cell, see) gives a key, or nothing to stop the pass. The column keeps it.
    template <class Parse>
    bool pass_values(KeyType type, Parse parse) {
        return pass(type,
                    [type, parse, index = column.choice.index, &user = options, &shown = progress](const Table& part) {
                        return scan_part(part, index, {{part.size(), type.bytes}, {}}, shown, [&](Keys& keys) {
                            return [&](CellText cell, std::uint64_t row, auto see) {
                                const std::string_view text = unpadded(cell.text);
                                if (is_missing(text) || is_named_missing(text, user)) {
                                    return Read::missing;
                                }
                                const std::optional<std::uint64_t> key = parse(text, see);
                                keys.keys.set(row, key.value_or(0));
                                return key ? Read::key : Read::stop;
                            };
                        });
                    });
    }
};

void read_numbers(ColumnScan& scan);
void read_dates(ColumnScan& scan);
void read_texts(ColumnScan& scan);

}  // namespace clsort
