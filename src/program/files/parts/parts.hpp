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

/// A text, and what its rows may cost.
struct TextView {
    std::string_view bytes;
    std::vector<Origin> origins{};
    std::uint64_t budget = ~std::uint64_t{0};  ///< Of memory, for the rows that are sorted at once.
    const os::Mapping* mapping = nullptr;  ///< Set if the text lies in a file, so that what is read of it counts too.
    std::uint64_t sorter_bytes = 0;        ///< What each row costs beyond a plain sort.
    bool spelt_keys = false;               ///< Each key of a row may come with its spelling.
};

/// A key's cell in one row of a text, copied, and cut short if it is long.
struct SampledCell {
    static constexpr std::size_t most_bytes = 200;

    std::uint64_t row;
    std::string text;

    [[nodiscard]] bool is_whole() const { return text.size() < most_bytes; }
};

/// All the rows of a text, cut into parts that each fit the budget. Mostly there is one. One is held at a time.
class Parts {
public:
    Parts(TextView text, TableOptions options, Progress& progress);
    Parts(const Parts&) = delete;
    Parts& operator=(const Parts&) = delete;
    ~Parts() = default;

    [[nodiscard]] std::size_t count() const { return spans_.size(); }
    [[nodiscard]] std::uint64_t rows() const { return rows_; }

    /// The result lasts until another part is asked for.
    const Table& part(std::size_t which);

    /// The part that has this row of the text.
    const Table& holding(std::uint64_t row);

    /// Gives back the memory of the part that is held.
    void drop() { hold_only(0, 0); }

    /// Cuts the parts smaller if they have no room for the bytes that break a column's ties. Returns whether it did.
    bool make_room_for_ties();

    /// Calls `visit` for each comment among the rows. It may load every part.
    void for_comments(const std::function<void(std::string_view)>& visit);

    Layout layout;
    /// For each key, its cells in up to 2048 evenly spaced rows. The rows are the same whatever the budget.
    std::vector<std::vector<SampledCell>> samples;

private:
    struct Span {
        std::size_t begin;
        std::size_t limit;  ///< No row starts from here on.
        std::uint64_t first_row;
    };

    [[nodiscard]] std::size_t limit_from(std::size_t begin) const;
    [[nodiscard]] std::size_t position_of(std::string_view line) const { return line.data() - layout.text.data(); }
    void hold_only(std::size_t begin, std::uint64_t size);
    void load(std::size_t which);
    void count_costs();
    void read_list();
    RecordSigns find_spans();
    void keep_last(const TableOptions& options);
    void take_comments();
    void add_samples();

    TextView text_;
    Progress& progress_;
    // The memory that sorting takes for each row, and for each byte of it.
    std::uint64_t row_cost_ = 0;
    std::uint64_t byte_cost_ = 0;
    std::uint64_t sample_step_ = 1;
    std::vector<Span> spans_;
    std::uint64_t rows_ = 0;
    std::uint64_t comments_ = 0;
    std::size_t first_comment_ = 0;
    Table held_;
    std::size_t held_part_ = 0;
};

/// Whether some record has the rows' shape only if a backslash makes the next character plain.
bool has_escapes(const RecordSigns& signs, const Layout& layout);

/// Whether the quotes that finding the rows took to run over lines do so. It may add a note to the layout, and throws
/// if that is in doubt.
bool quotes_hold_lines(const RecordSigns& signs, const TableOptions& options, Layout& layout);

/// The last row that has any text, if it holds totals: its numbers are the sums of those above, and its label says so
/// or is empty. Throws if only the sums say so, and can hardly be chance.
std::optional<std::uint64_t> find_totals(Parts& parts);

/// A comma parts items only if it is one of the separators, or has a space after it.
bool parts_items(std::string_view text, std::size_t at, std::string_view separators);

/// Finds the items from `begin` on, on all cores.
RecordIndex index_items(std::string_view text, std::size_t begin, std::string_view separators);

}  // namespace clsort
