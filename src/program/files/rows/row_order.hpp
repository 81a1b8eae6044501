#pragma once

#include "files/columns/column.hpp"
#include "files/key_sorter.hpp"

namespace clsort {

/// Keys, and for each the number or the place of its row.
struct KeyedRows {
    HostArray keys;
    HostArray values;
};

/// Rows that are sorted by their keys, and the bytes that must order those whose keys are equal.
struct Ties {
    const HostArray& keys;
    HostArray& rows;  ///< Its first are those of the keys.
    RowBytes& texts;
    bool descending;
    /// Appends a row's bytes. If it is empty, `texts` has them already, and the keys are their text_key().
    std::function<void(std::uint64_t, std::string&)> make_text{};
};

/// Orders each run of equal keys, stably, in time close to the bytes that must be read.
void order_ties(const Ties& ties, KeySorter& sorter);

/// The keys of one part's rows, in all the columns to sort by. Rows with a missing cell follow the others.
class RowKeys {
public:
    /// `descending` is for the columns that name no direction.
    RowKeys(const Table& table, std::vector<Column>& columns, bool descending);

    /// Appends bytes whose order is that of the rows, in this part and any other.
    void encode(std::uint64_t row, std::string& bytes) const;

    /// Starts fetching what that reads.
    [[gnu::always_inline]] void prefetch(std::uint64_t row) const {
        for (const Each& each : columns_) {
            if (each.column.is_text) {
                os::prefetch(&each.keys.texts[row]);
            } else {
                os::prefetch(each.keys.keys.data() + row * each.column.type.bytes);
            }
        }
    }

    /// The numbers of the first `top` rows of the order, in which ties keep theirs. Unless it must `keep` the keys for
    /// encode(), it uses them up.
    HostArray order(std::uint64_t top, bool keep, KeySorter& sorter);

    /// Leaves in an order only the first row of each key, or the last.
    void drop_repeats(HostArray& order, bool keep_last) const;

private:
    struct Each {
        const Column& column;
        Keys keys;
        bool descending;
    };

    void break_ties(Each& each, KeyedRows& sorted, KeySorter& sorter) const;

    const Table& table_;
    std::vector<Each> columns_;
};

}  // namespace clsort
