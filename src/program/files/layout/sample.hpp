#pragma once

#include <unordered_map>

#include "base/function_ref.hpp"
#include "files/kinds/kind.hpp"
#include "files/records/records.hpp"

namespace clsort {

struct SampledRecord {
    std::size_t begin;
    std::size_t end;
    std::vector<std::string_view> cells;  ///< Unpadded.
    bool comment = false;                 ///< One above the rows, which may still name their columns.
    bool underlined = false;              ///< A rule follows it.

    [[nodiscard]] std::string_view cell(std::size_t column) const { return column < cells.size() ? cells[column] : ""; }

    /// Whether test(column, cell) holds for any.
    [[nodiscard]] bool any_cell(FunctionRef<bool(std::size_t, std::string_view)> test) const {
        return std::ranges::any_of(cells,
                                   [&](const std::string_view& cell) { return test(&cell - cells.data(), cell); });
    }

    /// How many of the cells are not empty.
    [[nodiscard]] std::size_t filled() const;

    /// The cells, for a message.
    [[nodiscard]] std::string listed() const;
};

SampledRecord sample_record(std::string_view text, std::size_t begin, std::size_t end, const Dialect& dialect);

/// Whether a line is drawn, as ----+----, |:--|--:| and Markdown's ``` are.
bool is_rule(std::string_view line);

/// The start of the first line from `at` on that is no rule.
std::size_t after_rules(std::string_view text, std::size_t at);

/// A name as it is compared: in any letter case, and without the # of a header that is written as a comment.
std::string folded_name(std::string_view name);

/// Finds a record's cells by name.
class ColumnNames {
public:
    explicit ColumnNames(const SampledRecord& record);

    /// The column with this name: as written if there is one, and otherwise by folded_name().
    [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;

private:
    std::unordered_map<std::string, std::size_t> written_, folded_;  ///< npos for a name that several have.
};

/// The first records of a text, as one dialect cuts them. Comments and rules have no say in its width.
struct Sample {
    Sample(std::string_view text, std::size_t from, Dialect cut_by);

    using Place = std::vector<SampledRecord>::const_iterator;

    /// The first record that is no comment.
    [[nodiscard]] Place first_row() const;

    /// The same, now that it shows the rows' shape, and so which lines that start with # are rows.
    [[nodiscard]] Sample with_shape(std::string_view text) &&;

    Dialect dialect;
    std::size_t begin;
    std::vector<SampledRecord> records;
    std::size_t width = 0;     ///< The commonest number of cells.
    std::size_t agreeing = 0;  ///< How many records have that many.
    bool aligned = false;      ///< Its cells stand in columns, below their headings.
    bool has_hashes = false;   ///< Some line starts with #.
};

/// What a column holds in some sampled records.
struct Tally {
    Tally(Sample::Place first, Sample::Place end, std::size_t column);

    [[nodiscard]] bool mostly_values() const { return values > 0 && values >= words; }

    std::size_t values = 0;
    std::size_t words = 0;
};

/// The shape of these rows, as far as the first few show it.
RowShape shape_of(Sample::Place rows, Sample::Place end, std::size_t width);

// In header.cpp.

enum class FirstRecord : std::uint8_t { row, unsure, header };

/// Compares a record with those below it. `keys` are the columns to sort by.
FirstRecord judge_first(Sample::Place first, Sample::Place end, const std::vector<std::size_t>& keys);

/// Whether a record has a word above a column of values.
bool stands_above_values(Sample::Place first, Sample::Place end);

/// Whether a record has values of the rows' kinds wherever they have values.
bool is_like_rows(const SampledRecord& record, Sample::Place rows, Sample::Place end);

/// How many cells of a record recur below it, in rows that are no copies of it. A word above values counts twice.
std::size_t recurrences(Sample::Place first, Sample::Place end);

/// Whether a record has words of its own above columns of nothing but values, and no value but years that head them.
bool labels_values(Sample::Place first, Sample::Place end);

/// Whether the record below a header gives the columns' units.
bool holds_units(Sample::Place first, Sample::Place end);

/// Whether a record is a header as R writes it, with no name for the first column, which names the rows.
bool heads_row_names(Sample::Place first, Sample::Place end, std::string_view text, const Dialect& dialect);

}  // namespace clsort
