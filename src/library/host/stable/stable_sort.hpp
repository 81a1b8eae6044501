// The host's stable sort of long ranges: a sample sort whose buckets fit a core's cache. A bucket that is too large,
// and is not all one key, is cut again where it lies. Its splitters then include up to 31 that are evenly spaced over
// its exact range, so each level settles five bits whatever the sample.
#pragma once

#include <cstdint>

#include "host/stable/streams.hpp"

namespace clsort {

/// What it took to find the buckets.
struct SortEffort {
    unsigned levels = 0;      ///< The most times that any entry was moved to a bucket.
    std::uint64_t moves = 0;  ///< The same for all entries together.
};

/// It takes one copy of the entries as scratch. No entry is written until all have been read, but for an input that is
/// in order already, whose blocks go back where they came from. If it throws, it has written nothing.
template <class Word, class Tag>
SortEffort sort_entries(const EntryStreams<Word, Tag>& streams, std::uint64_t count, unsigned threads);

}  // namespace clsort
