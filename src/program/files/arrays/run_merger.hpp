#pragma once

#include <queue>

#include "base/arithmetic.hpp"
#include "base/host_array.hpp"
#include "base/key_type.hpp"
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
              unsigned index_bytes, std::uint64_t batch_keys)
        : stored_{stored},
          type_{type},
          order_{type, descending},
          index_bytes_{index_bytes},
          block_keys_{std::max<std::uint64_t>(batch_keys / 2 / (last - first), 1)} {
        for (std::size_t run = first; run < last; ++run) {
            runs_.push_back({stored.starts[run], stored.starts[run + 1]});
            read_block(runs_.size() - 1);
        }
    }

    /// Replaces the batch by the next. Among equal keys, those of earlier runs go first. Returns false at the end.
    bool gather(Bytes& keys, Bytes& indices) {
        for (std::size_t block = 0; block < runs_.size() && !bounds_.empty(); ++block) {
            const std::size_t which = bounds_.top().second;
            bounds_.pop();
            read_block(which);
        }
        const Bound bound = bounds_.empty() ? Bound{~std::uint64_t{0}, runs_.size()} : bounds_.top();
        keys.resize(0);
        indices.resize(0);
        for (std::size_t which = 0; which < runs_.size(); ++which) {
            Run& run = runs_[which];
            const std::uint64_t taken = first_where(
                0, run.keys.size() / type_.bytes, [&](std::uint64_t index) { return bound_at(which, index) > bound; });
            const auto take = [&](std::string& from, Bytes& to, unsigned bytes) {
                to.append(std::string_view{from}.substr(0, taken * bytes));
                from.erase(0, taken * bytes);
                from.shrink_to_fit();
            };
            take(run.keys, keys, type_.bytes);
            take(run.indices, indices, index_bytes_);
        }
        return keys.size() > 0;
    }

private:
    struct Run {
        std::uint64_t next;  ///< The first unread key in the file.
        std::uint64_t end;
        std::string keys{};  ///< Read, and not yet taken.
        std::string indices{};
    };

    /// A code, and the number of the run that has it.
    using Bound = std::pair<std::uint64_t, std::size_t>;

    [[nodiscard]] Bound bound_at(std::size_t run, std::uint64_t index) const {
        const auto* const keys = reinterpret_cast<const std::byte*>(runs_[run].keys.data());
        return {order_.code(load_element(keys, type_.bytes, index)), run};
    }

    void read_block(std::size_t which) {
        Run& run = runs_[which];
        const std::uint64_t more = std::min(block_keys_, run.end - run.next);
        const auto append = [&](std::string& to, const TemporaryFile& file, unsigned bytes) {
            to.resize(to.size() + more * bytes);
            file.read(run.next * bytes, to.data() + to.size() - more * bytes, more * bytes);
        };
        append(run.keys, stored_.keys, type_.bytes);
        append(run.indices, stored_.indices, index_bytes_);
        run.next += more;
        if (run.next < run.end) {
            bounds_.push(bound_at(which, run.keys.size() / type_.bytes - 1));
        }
    }

    const StoredRuns& stored_;
    KeyType type_;
    KeyOrder order_;
    unsigned index_bytes_;
    std::uint64_t block_keys_;
    std::vector<Run> runs_;
    std::priority_queue<Bound, std::vector<Bound>, std::greater<>> bounds_;  ///< Of the runs that have unread keys.
};

}  // namespace clsort
