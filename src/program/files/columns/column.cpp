
#include "files/columns/steps.hpp"

namespace clsort {
namespace {

Column read_column(ColumnScan& scan) {
    const ColumnChoice& choice = scan.choice();
    if (choice.text) {
        return read_texts(scan, *choice.text);
    }
    // Chromosomes are numbered 1 to 22, and then lettered.
    if (scan.parts.layout.chromosomes == choice.index && choice.kind == nullptr) {
        return read_texts(scan, {.natural = !scan.cells.empty() && is_number(scan.cells.front())});
    }
    if (std::optional<Column> column = read_values(scan)) {
        return std::move(*column);
    }
    if (choice.kind != nullptr || scan.options.values.type || !scan.parts.layout.list_separators.empty()) {
        refuse(scan);
    }
    Column column = read_texts(scan, {});
    check_it_is_text(scan);
    return column;
}

}  // namespace

Keys Column::take(const Table& part) {
    return only_part ? *std::exchange(only_part, {}) : read(part);
}

std::vector<Column> read_columns(Parts& parts, const TableOptions& options, Progress& progress) {
    std::vector<Column> columns;
    for (std::size_t key = 0; key < parts.layout.columns.size(); ++key) {
        ColumnScan scan{parts, key, options, progress};
        columns.push_back(read_column(scan));
    }
    return columns;
}

}  // namespace clsort
