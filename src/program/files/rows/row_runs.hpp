// Sorted runs of rows on disk, and their merge.
#pragma once

#include "files/rows/row_order.hpp"
#include "files/rows/table_output.hpp"

namespace clsort {

/// A run holds for each row two 32-bit sizes, the bytes that order it, and the bytes to write for it.
class RowRuns {
public:
    explicit RowRuns(const Allowance& allowed) : memory_{allowed.memory}, file_{allowed.folder} {}

    void add(const Table& table, const RowKeys& keys, const HostArray& order, const TableWriter& writer,
             Progress& progress);

    /// Among equal keys, rows of earlier runs go first. Returns how many rows it wrote.
    std::uint64_t merge(const SortOptions& wanted, TableWriter& writer, Progress& progress) const;

private:
    std::uint64_t memory_;
    TemporaryFile file_;
    std::vector<std::uint64_t> starts_{0};
    std::uint64_t rows_ = 0;
};

}  // namespace clsort
