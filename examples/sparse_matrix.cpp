// Turns a sparse matrix from COO into CSR, and adds up entries that are repeated. It needs no kernel of its own.
#include "buffers.hpp"

namespace {

void compress_rows(clsort::Sorter& sorter) {
    constexpr unsigned height = 4;
    const Array<int> rows{{3, 0, 3, 0, 1, 3}};
    const Array<int> columns{{9, 4, 0, 1, 2, 9}};
    const Array<float> entries{{3.5F, 0.4F, 3, 0.1F, 1.2F, 0.25F}};
    const Array<int> distinct_rows{rows.view.count};
    const Array<int> csr_columns{rows.view.count};
    const Array<float> csr_entries{rows.view.count};
    const Array<int> distinct{1};
    const Array<int> row_starts{height + 1};

    sorter.enqueue(clsort::pairs(rows.view, entries.view).then_by(columns.view));
    sorter.enqueue(clsort::reduce_by_key(rows.view, entries.view, distinct_rows.view, csr_entries.view, distinct.view)
                       .then_by(columns.view, csr_columns.view));
    sorter.enqueue(clsort::dense_starts(distinct_rows.view, row_starts.view), {.live_count = distinct.view});
    sorter.finish();

    const std::vector<int> starts = row_starts.read();
    const std::vector<int> places = csr_columns.read();
    const std::vector<float> sums = csr_entries.read();
    for (unsigned row = 0; row < height; ++row) {
        std::printf("%u:", row);
        for (int i = starts[row]; i < starts[row + 1]; ++i) {
            std::printf(" %g in column %d", sums[i], places[i]);
        }
        std::printf("\n");
    }
    // Prints: 0: 0.1 in column 1 0.4 in column 4
    // Prints: 1: 1.2 in column 2
    // Prints: 2:
    // Prints: 3: 3 in column 0 3.75 in column 9
}

}  // namespace

int main() {
    return run(compress_rows);
}
