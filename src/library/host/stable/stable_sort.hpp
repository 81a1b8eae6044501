// The host's stable sort of long ranges: a sample sort whose buckets fit a core's cache.
#pragma once

#include <cstdint>
#include <functional>

#include "host/stable/entries.hpp"

namespace clsort {

/// Where entries come from and where they go, a block at a time. Any threads may call these. No entry is written until
/// all have been read, but for an input that is in order already, whose blocks go back where they came from.
template <class Word, class Tag>
struct EntryStreams {
    std::function<void(std::uint64_t begin, std::size_t count, Word* ranks)> read_ranks;
    std::function<void(std::uint64_t begin, std::size_t count, Tag* tags)> read_tags;
    /// It may overwrite both arrays.
    std::function<void(std::uint64_t place, std::size_t count, Word* ranks, Tag* tags)> write;
};

/// It takes a copy of the entries as scratch, and if they cluster badly, up to one more.
template <class Word, class Tag>
void sort_entries(const EntryStreams<Word, Tag>& streams, std::uint64_t count, unsigned threads);

}  // namespace clsort
