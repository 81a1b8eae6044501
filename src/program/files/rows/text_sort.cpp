#include "files/rows/text_sort.hpp"

#include "base/parallel.hpp"
#include "files/rows/row_runs.hpp"

namespace clsort {

TextSort::TextSort(const Text& text, const TableOptions& options, const SortOptions& wanted, const Allowance& allowed,
                   Progress& progress)
    : parts{text.view(allowed, wanted.unique), options, progress},
      columns{read_columns(parts, options, progress)},
      text_{text},
      wanted_{wanted},
      allowed_{allowed},
      progress_{progress} {
    const auto breaks_ties = [](const Column& column) { return column.break_tie != nullptr; };
    if (std::ranges::any_of(columns, breaks_ties) && parts.make_room_for_ties()) {
        std::ranges::for_each(columns, [](Column& column) { column.only_part.reset(); });
    }
    // 7 and 007 may be two codes. Their spellings come after all keys, so that they order only rows that tie.
    for (std::size_t key = 0; wanted.unique && key < parts.layout.columns.size(); ++key) {
        if (columns[key].spelling_counts) {
            columns.push_back(read_spellings(parts, columns[key], options, progress));
        }
    }
}

std::vector<std::string> TextSort::notes() const {
    std::vector<std::string> all = parts.layout.notes;
    for (std::size_t key = 0; key < parts.layout.columns.size(); ++key) {
        const ColumnChoice& choice = parts.layout.columns[key];
        if (const std::uint64_t rows = columns[key].missing_count; rows > 0) {
            all.push_back(fmt::format("{} {}{}, which sorts last.", counted(rows, "row has", "rows have"),
                                      choice.kind != nullptr ? "a word or no value" : "an empty or NA cell",
                                      parts.layout.columns.size() > 1 ? " in column " + choice.name : ""));
        }
    }
    return all;
}

std::uint64_t TextSort::write_sorted(KeySorter& sorter, Output& output, const std::function<void()>& writing) {
    TableWriter writer{text_, parts, wanted_.argsort, output};
    std::optional<RowRuns> runs;
    if (parts.count() > 1) {
        allowed_.check_disk(wanted_.top < parts.rows() ? 0 : text_.bytes.size());
        runs.emplace(allowed_);
    }
    HostArray order;
    for (std::size_t which = 0; which < parts.count(); ++which) {
        order = {};
        const Table& table = parts.part(which);
        RowKeys keys{table, columns, wanted_.descending};
        progress_.begin("Sorting");
        order = keys.order(wanted_.unique ? table.size() : wanted_.top, wanted_.unique || runs, sorter);
        if (wanted_.unique) {
            keys.drop_repeats(order, wanted_.last);
            order.shorten(wanted_.top);
        }
        if (runs) {
            runs->add(table, keys, order, writer, progress_);
        }
    }
    writing();
    writer.write_head();
    std::uint64_t written = order.size();
    if (runs) {
        order = {};
        parts.drop();
        written = runs->merge(wanted_, writer, progress_);
    } else {
        writer.write_rows(parts.part(0), order, progress_);
    }
    writer.write_tail();
    return written;
}

std::optional<std::string> TextSort::find_disorder() {
    std::string last_key;
    for (std::size_t which = 0; which < parts.count(); ++which) {
        const Table& table = parts.part(which);
        const RowKeys keys{table, columns, wanted_.descending};
        std::vector<std::uint64_t> firsts(table.size() / light_grain + 1, table.size());
        parallel_chunks(table.size(), light_grain, [&](std::uint64_t row, std::uint64_t end) {
            std::string before = row == 0 ? last_key : "";
            if (row > 0) {
                keys.encode(row - 1, before);
            }
            for (std::string key; row < end; ++row, std::swap(before, key)) {
                key.clear();
                keys.encode(row, key);
                if (wanted_.unique ? key <= before : key < before) {
                    firsts[row / light_grain] = row;
                    return;
                }
            }
        });
        if (const std::uint64_t row = std::ranges::min(firsts); row < table.size()) {
            return fmt::format("{} is out of order{}: {}", table.place(row), wanted_.unique ? ", or a repeat" : "",
                               quote(trim(table.row(row))));
        }
        if (table.size() > 0) {
            last_key.clear();
            keys.encode(table.size() - 1, last_key);
        }
    }
    return std::nullopt;
}

std::unique_ptr<TextSort> understand(const Text& text, const TableOptions& options, const SortOptions& wanted,
                                     const Allowance& allowed, Progress& progress) {
    return read_or_advise(options, [&](const TableOptions& tried) {
        return std::make_unique<TextSort>(text, tried, wanted, allowed, progress);
    });
}

}  // namespace clsort
