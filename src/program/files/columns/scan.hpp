// A pass over a column's cells, on all cores. It reads them in one way, notes their signs, and stops at the first cell
// that it cannot read.
#pragma once

#include "base/parallel.hpp"
#include "files/cells/missing.hpp"
#include "files/columns/column.hpp"

namespace clsort {

inline constexpr std::uint64_t no_row = ~std::uint64_t{0};

/// For each sign, the first row that has it.
struct Sightings {
    Sightings() { first.fill(no_row); }

    [[nodiscard]] bool has(unsigned sign) const { return first[sign] != no_row; }
    void add(const Sightings& others) { std::ranges::transform(first, others.first, first.begin(), std::ranges::min); }

    std::array<std::uint64_t, sign_count> first{};
};

/// A pass over one part. Its rows are numbered as in the whole text.
struct PartScan {
    Keys keys;
    Sightings seen{};
    std::uint64_t stop = no_row;
};

/// A pass over all parts.
struct Pass {
    Column column;
    Sightings seen{};
    std::uint64_t stop = no_row;  ///< The row that ended it early.
};

/// What became of a cell.
enum class Read : std::uint8_t { key, missing, stop };

/// Reads a part's cells. Each chunk of rows gets a function from reader(keys), which takes a cell, its row, and signs
/// to add to.
template <class Reader>
PartScan scan_part(const Table& table, std::size_t key, Keys keys, Progress& progress, Reader reader) {
    constexpr std::uint64_t grain = 1 << 13;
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
        auto read = reader(scan.keys);
        for (std::uint64_t known = 0, signs = 0; row < end; ++row) {
            const std::optional<CellText> cell = table.cell(row, key);
            const Read outcome = cell ? read(*cell, row, signs) : Read::stop;
            if (outcome == Read::stop) {
                break;
            }
            if (outcome == Read::missing) {
                scan.keys.missing[row / 64] |= std::uint64_t{1} << row % 64;
                ++missing;
            }
            for (; signs != known; known |= std::bit_floor(signs ^ known)) {
                mine.first[std::bit_width(signs ^ known) - 1] = table.first_row + row;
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

/// One column of a text, while its kind is being found.
class ColumnScan {
public:
    ColumnScan(Parts& all, std::size_t which, const TableOptions& user, Progress& shown);

    [[nodiscard]] const ColumnChoice& choice() const { return parts.layout.columns[key]; }
    [[nodiscard]] bool is_whole_line() const;
    [[nodiscard]] bool is_advice() const { return std::ranges::count(options.advised, choice().typed) > 0; }

    /// Unpadded. Throws if the row does not fit the layout.
    [[nodiscard]] std::string_view cell(std::uint64_t row) const;

    /// "line 3".
    [[nodiscard]] std::string place(std::uint64_t row) const;

    /// "line 3 has '1,5'".
    [[nodiscard]] std::string cite(std::uint64_t row) const;

    /// To give this column another suffix.
    [[nodiscard]] Advice advise(const std::string& suffix, std::string_view effect = {}) const;

    /// Adds a row's cell to the sample. Returns false if it is there already.
    bool add_to_sample(std::uint64_t row);

    /// Scans each part in one way.
    Pass pass(KeyType type, const std::function<PartScan(const Table&)>& scan);

    /// The same for a reading. A cell that it cannot read is missing if is_spare(cell).
    Pass pass(const Reading& reading, const std::function<bool(std::string_view)>& is_spare);

    /// For the cells that are not missing.
    bool holds_for_all(const std::function<bool(std::string_view)>& test) {
        return pass({"", "", u8, [](std::string_view /*cell*/) { return std::nullopt; }}, test).stop == no_row;
    }

    Parts& parts;
    std::size_t key;
    const TableOptions& options;
    Progress& progress;
    // The sample: unpadded cells that are not missing, and their rows.
    std::vector<std::string_view> cells;
    std::vector<std::uint64_t> rows;

private:
    std::deque<std::string> added_;
};

// The steps that find how a column is read.

/// Whether what follows each cell's first value leaves those values comparable. Units and zones that differ do
/// not.
bool starts_are_alike(ColumnScan& scan, FunctionRef<std::string_view(std::string_view)> start_of,
                      bool in_all_rows = true);

/// The test for the cells that go last, if the column's kind is named.
std::function<bool(std::string_view)> spare_cells(const ColumnScan& scan);

/// Throws unless the column is text. Its sample must show its rare cells too.
void check_it_is_text(ColumnScan& scan);

/// Stops at the cell that keeps the column from being values.
[[noreturn]] void refuse(ColumnScan& scan);

struct Disagreement {
    std::uint64_t first;
    std::uint64_t second;
    bool proved;  ///< Otherwise the keys were too many to compare.
};

/// Two rows that these readings of one column put in different orders, or that only one of them finds equal.
std::optional<Disagreement> find_disagreement(Parts& parts, const Column& one, const Column& other);

Column read_texts(ColumnScan& scan, TextOrder order);

}  // namespace clsort
