#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <span>

#include "base/function_ref.hpp"
#include "host/column.hpp"
#include "host/stable/entries.hpp"
#include "host/stripes.hpp"

namespace clsort {

template <class Word, class Tag>
void unpack(std::span<const Entry<Word, Tag>> entries, Word* __restrict codes, Tag* __restrict tags) {
#pragma GCC unroll 4
    for (std::size_t i = 0, size = entries.size(); i < size; ++i) {
        codes[i] = entries[i].code;
        tags[i] = entries[i].tag;
    }
}

/// Where entries come from and where they go, a block at a time. Any threads may call these, and they throw nothing.
template <class Word, class Tag>
struct EntryStreams {
    FunctionRef<void(std::uint64_t begin, std::size_t count, Word* codes)> read_codes;
    FunctionRef<void(std::uint64_t begin, std::size_t count, Tag* tags)> read_tags;
    /// It may overwrite both arrays.
    FunctionRef<void(std::uint64_t place, std::size_t count, Word* codes, Tag* tags)> write;

    /// Calls visit(first, size, codes, tags) for each block of [begin, end).
    template <class Visit>
    void read_blocks(std::uint64_t begin, std::uint64_t end, Visit visit) const {
        alignas(64) Block<Word> codes;
        alignas(64) Block<Tag> tags;
        for (; begin < end; begin += block_keys) {
            const std::size_t size = std::min<std::uint64_t>(end - begin, block_keys);
            read_codes(begin, size, codes.data());
            read_tags(begin, size, tags.data());
            visit(begin, size, codes.data(), tags.data());
        }
    }

    void write_entries(std::span<const Entry<Word, Tag>> entries, std::uint64_t place) const {
        alignas(64) Block<Word> codes;
        alignas(64) Block<Tag> tags;
        for (std::size_t begin = 0; begin < entries.size(); begin += block_keys) {
            const std::size_t size = std::min(entries.size() - begin, block_keys);
            unpack(entries.subspan(begin, size), codes.data(), tags.data());
            write(place + begin, size, codes.data(), tags.data());
        }
    }

    [[nodiscard]] bool are_in_order(std::uint64_t count, unsigned threads) const {
        const auto block_rises = [&](std::uint64_t begin, std::uint64_t end) {
            Block<Word> codes;
            const std::size_t size = std::min<std::uint64_t>(end - begin, block_keys + 1);
            read_codes(begin, size, codes.data());
            return std::is_sorted(codes.begin(), codes.begin() + size);
        };
        std::atomic<bool> rises = block_rises(0, std::min<std::uint64_t>(count, 64));
        if (rises) {
            Stripes{count, threads}.each([&](std::uint64_t /*stripe*/, std::uint64_t begin, std::uint64_t end) {
                for (; begin < end && rises; begin += block_keys) {
                    if (!block_rises(begin, count)) {
                        rises = false;
                    }
                }
            });
        }
        return rises;
    }
};

}  // namespace clsort
