#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "host/column.hpp"
#include "host/stable/entries.hpp"
#include "os/intrinsics.hpp"

namespace clsort {

/// Groups a run of entries by bucket, stably. It reads each entry only once, so its counts hold even if another thread
/// changes the input.
template <class Word, class Tag>
class Carver {
public:
    using Item = Entry<Word, Tag>;

    static std::uint64_t bytes_for(std::size_t longest, std::size_t buckets) {
        return longest * (sizeof(Item) + sizeof(BucketNumber)) + buckets * sizeof(std::uint32_t);
    }

    /// For runs of up to `longest` entries, which is whole blocks.
    Carver(std::byte* room, std::size_t longest, std::size_t buckets)
        : codes_{reinterpret_cast<Word*>(room)},
          tags_{reinterpret_cast<Tag*>(codes_ + longest)},
          found_{reinterpret_cast<BucketNumber*>(tags_ + longest)},
          cursors_{reinterpret_cast<std::uint32_t*>(found_ + longest), buckets} {}

    /// read(at, size, codes, tags, buckets) gives each block, and may take it from `run`. Returns where each bucket
    /// ends.
    template <class Read>
    [[nodiscard]] std::span<const std::uint32_t> carve(std::span<Item> run, Read read) const {
        std::ranges::fill(cursors_, 0);
        for (std::size_t at = 0; at < run.size(); at += block_keys) {
            const std::size_t size = std::min(run.size() - at, block_keys);
            read(at, size, codes_ + at, tags_ + at, found_ + at);
            count(run.data(), at, at + size);
        }
        std::uint32_t start = 0;
        for (std::uint32_t& cursor : cursors_) {
            start += std::exchange(cursor, start);
        }
        place(run);
        return cursors_;
    }

private:
    /// Meanwhile it fetches the run, which is about to be written.
    void count(const Item* run, std::size_t at, std::size_t end) const {
        constexpr std::size_t step = 16;
        const auto [codes, tags, found, counts] = *this;
        for (; at + step <= end; at += step) {
            os::prefetch(run + at, 0, step * sizeof(Item));
#pragma GCC unroll 16
            for (std::size_t i = 0; i < step; ++i) {
                ++counts[found[at + i]];
            }
        }
        for (; at < end; ++at) {
            ++counts[found[at]];
        }
    }

    void place(std::span<Item> run) const {
        const auto [codes, tags, found, cursors] = *this;
#pragma GCC unroll 4
        for (std::size_t i = 0, size = run.size(); i < size; ++i) {
            Item* const target = run.data() + cursors[found[i]]++;
            *target = {codes[i], tags[i]};
            os::prefetch(target, 64);
        }
    }

    Word* codes_;
    Tag* tags_;
    BucketNumber* found_;
    std::span<std::uint32_t> cursors_;
};

}  // namespace clsort
