#include "formats/keyed_text.hpp"

#include <algorithm>
#include <atomic>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "formats/row_runs.hpp"

namespace clsort {

KeyedText::KeyedText(const Text& text, const TableOptions& options, const Allowance& allowed, Progress& progress)
    : parts{text.view(allowed.memory, allowed.for_sorts()), options, progress},
      text_{text},
      allowed_{allowed},
      progress_{progress} {
    for (const ColumnChoice& choice : parts.layout.columns) {
        columns.push_back(read_column(parts, choice, options, progress));
    }
}

std::vector<std::string> KeyedText::notes() const {
    std::vector<std::string> all = parts.layout.notes;
    for (const Column& column : columns) {
        all.insert(all.end(), column.notes.begin(), column.notes.end());
    }
    return all;
}

void KeyedText::write_sorted(const SortOptions& wanted, KeySorter& sorter, Output& output,
                             const std::function<void()>& writing) {
    TableWriter writer{text_, parts, wanted.argsort, output};
    std::optional<RowRuns> runs;
    if (parts.count() > 1) {
        allowed_.check_disk(wanted.top < parts.rows() ? 0 : text_.bytes.size());
        runs.emplace(allowed_);
    }
    HostArray order;
    for (std::size_t which = 0; which < parts.count(); ++which) {
        order = {};
        const Table& table = parts.part(which);
        RowKeys keys{table, columns, wanted.descending};
        progress_.begin("Sorting");
        order = keys.order(wanted.unique ? table.size() : wanted.top, wanted.unique || runs, sorter);
        if (wanted.unique) {
            keys.drop_repeats(order);
            order.shorten(wanted.top);
        }
        if (runs) {
            runs->add(table, keys, order, writer, progress_);
        }
    }
    writing();
    writer.write_head();
    if (runs) {
        order = {};
        text_.mapping.release();
        runs->merge(wanted, writer, progress_);
    } else {
        writer.write_rows(parts.part(0), order, progress_);
    }
    writer.write_tail();
}

std::optional<std::string> KeyedText::find_disorder(const SortOptions& wanted) {
    std::string last_key;
    for (std::size_t which = 0; which < parts.count(); ++which) {
        const Table& table = parts.part(which);
        const RowKeys keys{table, columns, wanted.descending};
        std::vector<std::uint64_t> firsts(table.size() / light_grain + 1, table.size());
        parallel_chunks(table.size(), light_grain, [&](std::uint64_t row, std::uint64_t end) {
            std::string before = row == 0 ? last_key : "";
            if (row > 0) {
                keys.encode(row - 1, before);
            }
            for (std::string key; row < end; ++row, std::swap(before, key)) {
                key.clear();
                keys.encode(row, key);
                if (wanted.unique ? key <= before : key < before) {
                    firsts[row / light_grain] = row;
                    return;
                }
            }
        });
        if (const std::uint64_t row = std::ranges::min(firsts); row < table.size()) {
            return fmt::format("{} is out of order{}: {}", table.place(row), wanted.unique ? ", or a repeat" : "",
                               quote(trim(table.row(row))));
        }
        if (table.size() > 0) {
            last_key.clear();
            keys.encode(table.size() - 1, last_key);
        }
    }
    return std::nullopt;
}

}  // namespace clsort
