// Each column gets one stable sort, from the last to the first.
#include "files/rows/row_order.hpp"

#include <numeric>

#include "base/parallel.hpp"
#include "files/cells/collation.hpp"
#include "files/cells/missing.hpp"

namespace clsort {
namespace {

/// Lines the keys up with the rows in their present order, or in the file's if `order` is empty. Rows without a key
/// move to the end. The values are places in that order: since they rise, they show whether a sort was stable.
KeyedRows line_up(Keys& column, const HostArray& order, std::uint64_t rows, bool keep) {
    const std::uint64_t present = rows - column.missing_count;
    const bool in_place = order.size() == 0 && present == rows && !keep;
    const auto row_at = [&](std::uint64_t place) { return order.size() > 0 ? order[place] : place; };
    std::vector<std::uint64_t> missing_before(rows / light_grain + 2);
    parallel_chunks(present < rows ? rows : 0, light_grain, [&](std::uint64_t begin, std::uint64_t end) {
        std::uint64_t missing = 0;
        for (std::uint64_t place = begin; place < end; ++place) {
            missing += column.is_missing(row_at(place)) ? 1 : 0;
        }
        missing_before[begin / light_grain + 1] = missing;
    });
    std::partial_sum(missing_before.begin(), missing_before.end(), missing_before.begin());

    KeyedRows lined{in_place ? std::exchange(column.keys, {}) : HostArray{present, column.keys.element_bytes()},
                    {rows, index_bytes(rows)}};
    parallel_chunks(rows, light_grain, [&](std::uint64_t begin, std::uint64_t end) {
        std::uint64_t missing = missing_before[begin / light_grain];
        for (std::uint64_t place = begin; place < end; ++place) {
            const std::uint64_t row = row_at(place);
            const bool keyed = present == rows || !column.is_missing(row);
            if (keyed && !in_place) {
                lined.keys.set(place - missing, column.keys[row]);
            }
            lined.values.set(keyed ? place - missing : present + missing++, place);
        }
    });
    if (!keep) {
        column.keys = {};
    }
    return lined;
}

void append_tie(const Column& column, const Table& table, std::uint64_t row, std::string& bytes) {
    column.break_tie(unpadded(table.cell(row, column.key).value_or(CellText{}).text), bytes);
}

/// Moves the rows of the first `top` keys to the front.
void select_rows(const KeyRange& range, std::uint64_t top, KeyedRows& data, KeySorter& sorter) {
    HostArray chosen{top, data.values.element_bytes()};
    sorter.find_order(range, chosen);
    for (std::uint64_t place = 0; place < top; ++place) {
        chosen.set(place, data.values[chosen[place]]);
    }
    data.values = std::move(chosen);
}

}  // namespace

RowKeys::RowKeys(const Table& table, std::vector<Column>& columns, bool descending) : table_{table} {
    for (Column& column : columns) {
        columns_.push_back(
            {column, column.take(table), table.layout->columns[column.key].descending.value_or(descending)});
    }
}

void RowKeys::encode(std::uint64_t row, std::string& bytes) const {
    for (const auto& [column, keys, descending] : columns_) {
        bytes += keys.is_missing(row) ? '\1' : '\0';
        if (keys.is_missing(row)) {
            continue;
        }
        const std::size_t start = bytes.size();
        if (column.is_text) {
            append_terminated(keys.texts[row], bytes);
        } else {
            append_big_endian(KeyOrder{column.type, false}.code(keys.keys[row]), column.type.bytes, bytes);
        }
        if (column.break_tie) {
            std::string tie;
            append_tie(column, table_, row, tie);
            append_terminated(tie, bytes);
        }
        if (descending) {
            invert_from(start, bytes);
        }
    }
}

void RowKeys::break_ties(Each& each, KeyedRows& sorted, KeySorter& sorter) const {
    const Column& column = each.column;
    if (column.is_text) {
        order_ties({sorted.keys, sorted.values, each.keys.texts, each.descending}, sorter);
    } else if (column.break_tie) {
        RowBytes texts{table_.size()};
        const auto make_text = [&](std::uint64_t row, std::string& bytes) { append_tie(column, table_, row, bytes); };
        order_ties({sorted.keys, sorted.values, texts, each.descending, make_text}, sorter);
    }
}

HostArray RowKeys::order(std::uint64_t top, bool keep, KeySorter& sorter) {
    HostArray order;
    for (std::size_t which = columns_.size(); which-- > 0;) {
        Each& each = columns_[which];
        KeyedRows data = line_up(each.keys, order, table_.size(), keep);
        const KeyRange range{each.column.type, data.keys.data(), data.keys.size(), each.descending};
        if (which == 0 && top < range.count && !each.column.is_text && !each.column.break_tie) {
            select_rows(range, top, data, sorter);
        } else {
            sorter.sort(range, Words::of(data.values));
        }
        parallel_chunks(order.size() > 0 ? data.values.size() : 0, light_grain, [&](auto begin, auto end) {
            for (std::uint64_t place = begin; place < end; ++place) {
                data.values.set(place, order[data.values[place]]);
            }
        });
        order = {};
        break_ties(each, data, sorter);
        if (!keep) {
            each.keys = {};
        }
        order = std::move(data.values);
    }
    order.shorten(top);
    return order;
}

void RowKeys::drop_repeats(HostArray& order, bool keep_last) const {
    std::vector<std::uint8_t> repeats(order.size());
    parallel_chunks(order.size(), light_grain, [&](std::uint64_t begin, std::uint64_t end) {
        std::string before;
        std::string key;
        for (std::uint64_t place = begin - (begin > 0 ? 1 : 0); place < end; ++place) {
            prefetch(order[std::min(place + 16, end - 1)]);
            key.clear();
            encode(order[place], key);
            if (place >= begin) {
                repeats[place] = key == before ? 1 : 0;
            }
            std::swap(before, key);
        }
    });
    std::uint64_t kept = 0;
    for (std::uint64_t place = 0; place < order.size(); ++place) {
        if (repeats[place] == 0 || keep_last) {
            order.set(kept - repeats[place], order[place]);
        }
        kept += 1 - repeats[place];
    }
    order.shorten(kept);
}

}  // namespace clsort
