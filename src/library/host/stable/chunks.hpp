// The scratch copy of the stable sort. It is cut into equal chunks, and each chunk keeps the entries that came from its
// own stretch of the input, grouped by bucket. So a bucket is one run in every chunk, and entries never change chunks.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "base/arithmetic.hpp"
#include "host/column.hpp"
#include "os/intrinsics.hpp"

namespace clsort {

/// A place within a chunk.
using Edge = std::uint16_t;

struct Bucket {
    const Edge* begins;  ///< Of its run in each chunk.
    const Edge* ends;
    std::uint64_t place;  ///< Where it starts in the result.
    std::uint64_t size;
};

template <class Item>
class Chunks {
public:
    /// Each thread gets a few. They are whole blocks, and as long as an Edge allows.
    Chunks(Item* entries, std::uint64_t total, unsigned threads)
        : entries_{entries},
          each_{std::clamp<std::size_t>(ceil_div(total, 4 * block_keys * threads), 16, 0xFFFF / block_keys) *
                block_keys},
          count_{ceil_div(total, each_)} {}

    [[nodiscard]] std::uint64_t count() const { return count_; }
    /// The entries in each chunk but the last.
    [[nodiscard]] std::size_t each() const { return each_; }

    [[nodiscard]] std::span<Item> run(const Bucket& bucket, std::uint64_t chunk) const {
        Item* const first = entries_ + chunk * each_;
        return {first + bucket.begins[chunk], first + bucket.ends[chunk]};
    }

    /// Calls visit(run) for the bucket's run in each of these chunks, which is the order of the input.
    template <class Visit>
    void for_runs(const Bucket& bucket, std::uint64_t first, std::uint64_t last, Visit visit) const {
        // Runs are too short for the processor to foresee.
        constexpr std::uint64_t ahead = 8;
        for (std::uint64_t chunk = first; chunk < last; ++chunk) {
            if (chunk + ahead < last) {
                const std::span<const Item> later = run(bucket, chunk + ahead);
                os::prefetch(later.data(), 0, std::min<std::size_t>(later.size_bytes() + 32, 1024));
            }
            visit(std::span<const Item>{run(bucket, chunk)});
        }
    }

private:
    Item* entries_;
    std::size_t each_;
    std::uint64_t count_;
};

}  // namespace clsort
