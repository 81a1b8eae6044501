// Sorted runs of rows on disk, and their merge.
#pragma once

#include "files/rows/row_order.hpp"
#include "files/rows/table_output.hpp"

namespace clsort {

/// A run holds for each row two 32-bit sizes, the bytes that order it, and the bytes to write for it.
class RowRuns {
public:
    explicit RowRuns(const Allowance& allowed) : allowed_{allowed}, file_{allowed.folder} {}

    void add(const Table& table, const RowKeys& keys, const HostArray& order, const TableWriter& writer,
             Progress& progress);

    /// Among equal keys, rows of earlier runs go first. Returns how many rows it wrote.
    std::uint64_t merge(const SortOptions& wanted, TableWriter& writer, Progress& progress);

    struct Run {
        std::uint64_t begin;
        std::uint64_t end;
        std::uint64_t least_buffer;  ///< It holds the longest row with its key, and is worth a read.
    };

private:
    void join_runs(Progress& progress);

    const Allowance& allowed_;
    TemporaryFile file_;
    std::vector<Run> runs_;
    std::uint64_t rows_ = 0;
};

}  // namespace clsort
