#pragma once

#include <algorithm>
#include <functional>
#include <queue>
#include <vector>

#include "base/key_type.hpp"
#include "files/io/allowance.hpp"
#include "files/io/bytes.hpp"
#include "files/io/disk.hpp"

namespace clsort {

/// Sorted runs of an array's keys on disk, and in a second file their indices, if there are any.
struct StoredRuns {
    explicit StoredRuns(const std::filesystem::path& folder) : keys{folder}, indices{folder} {}

    TemporaryFile keys, indices;
    std::vector<std::uint64_t> starts{0};  ///< Of each run, in keys, and then the end.

    [[nodiscard]] std::size_t count() const { return starts.size() - 1; }
};

/// Cuts the merge of an array's sorted runs into batches, each of which then only needs a stable sort.
///
/// Each run holds a block of keys in memory. No unread key can precede the least of the blocks' last keys, so that run
/// is read next. Once half a batch has been read, all keys up to that bound are taken.
class RunMerger {
public:
    /// More runs than this would make the blocks so short that reading them is all the time.
    static std::size_t most_runs(std::uint64_t batch_keys) { return std::max<std::uint64_t>(batch_keys / 512, 2); }

    /// Merges the runs from `first` up to `last`.
    RunMerger(const StoredRuns& stored, std::size_t first, std::size_t last, KeyType type, bool descending,
              unsigned index_bytes, std::uint64_t batch_keys);

    /// Replaces the batch by the next. Among equal keys, those of earlier runs go first. Returns false at the end.
    bool gather(Bytes& keys, Bytes& indices);

private:
    struct Run {
        std::uint64_t next;  ///< The first unread key in the file.
        std::uint64_t end;
        std::string keys{};  ///< Read, and not yet taken.
        std::string indices{};
    };

    /// A rank, and the number of the run that has it.
    using Bound = std::pair<std::uint64_t, std::size_t>;

    [[nodiscard]] Bound bound_at(std::size_t run, std::uint64_t index) const;
    void read_block(std::size_t which);

    const StoredRuns& stored_;
    KeyType type_;
    KeyOrder order_;
    unsigned index_bytes_;
    std::uint64_t block_keys_;
    std::vector<Run> runs_;
    std::priority_queue<Bound, std::vector<Bound>, std::greater<>> bounds_;  ///< Of the runs that have unread keys.
};

}  // namespace clsort
