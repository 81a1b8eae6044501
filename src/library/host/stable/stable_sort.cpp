#include "host/stable/stable_sort.hpp"

#include <atomic>
#include <memory>
#include <mutex>
#include <utility>

#include "host/column.hpp"
#include "host/kept_scratch.hpp"
#include "host/stable/buckets.hpp"
#include "host/stripes.hpp"
#include "os/intrinsics.hpp"

namespace clsort {
namespace {

template <class Word, class Tag>
class SampleSort {
public:
    using Streams = EntryStreams<Word, Tag>;

    SampleSort(const Streams& streams, unsigned threads) : streams_{streams}, threads_{threads}, workers_(threads) {}

    void sort(std::uint64_t count) {
        if (is_in_order(streams_, count)) {
            pass_on(streams_, count, 0);
            return;
        }
        if (threads_ == 1 && count <= largest_bucket) {
            HostArray scratch{count, sizeof(Item)};
            Item* const entries = scratch.as<Item>();
            for_blocks(streams_, 0, count, true, [&](std::uint64_t at, Word* ranks, Tag* tags, std::size_t size) {
                for (std::size_t i = 0; i < size; ++i) {
                    entries[at + i] = entry_of(ranks, tags, i);
                }
            });
            finish(0, entries, count, 0);
        } else {
            KeptScratch scratch{count * sizeof(Item)};
            distribute(streams_, count, std::nullopt, scratch.as<Item>(), nullptr, 0);
        }
    }

private:
    using Item = Entry<Word, Tag>;
    static constexpr bool has_tags = !std::is_same_v<Tag, NoTag>;

    /// A bucket and its spare room should fit the second-level cache. Far larger ones are distributed again.
    static constexpr std::uint64_t bucket_goal = (128 << 10) / sizeof(Item);
    static constexpr std::uint64_t largest_bucket = 8 * bucket_goal;
    static constexpr std::uint64_t most_buckets = 1024;

    struct Worker {
        EntrySorter<Word, Tag> sorter;
        HostArray spare;
    };

    static Item entry_of(const Word* ranks, [[maybe_unused]] const Tag* tags, std::size_t i) {
        if constexpr (has_tags) {
            return {ranks[i], tags[i]};
        } else {
            return {ranks[i]};
        }
    }

    /// Calls visit(first, ranks, tags, size) for each block of [begin, end).
    template <class Visit>
    static void for_blocks(const Streams& from, std::uint64_t begin, std::uint64_t end, bool with_tags, Visit visit) {
        alignas(64) Block<Word> ranks;
        alignas(64) Block<Tag> tags;
        for (; begin < end; begin += block_keys) {
            const std::size_t size = std::min<std::uint64_t>(end - begin, block_keys);
            from.read_ranks(begin, size, ranks.data());
            if (has_tags && with_tags) {
                from.read_tags(begin, size, tags.data());
            }
            visit(begin, ranks.data(), tags.data(), size);
        }
    }

    static Streams streams_of(const Item* entries) {
        const auto read_ranks = [entries](std::uint64_t begin, std::size_t count, Word* ranks) {
            std::transform(entries + begin, entries + begin + count, ranks, [](Item entry) { return entry.rank; });
        };
        const auto read_tags = [=](std::uint64_t begin, std::size_t count, Tag* tags) {
            if constexpr (has_tags) {
                std::transform(entries + begin, entries + begin + count, tags, [](Item entry) { return entry.tag; });
            }
        };
        return {read_ranks, read_tags, {}};
    }

    [[nodiscard]] bool is_in_order(const Streams& from, std::uint64_t count) const {
        const auto block_rises = [&](std::uint64_t begin, std::uint64_t end) {
            Block<Word> ranks;
            const std::size_t size = std::min<std::uint64_t>(end - begin, block_keys + 1);
            from.read_ranks(begin, size, ranks.data());
            return std::is_sorted(ranks.begin(), ranks.begin() + size);
        };
        std::atomic<bool> rises = block_rises(0, std::min<std::uint64_t>(count, 64));
        if (rises) {
            Stripes{count, threads_}.each([&](std::uint64_t /*stripe*/, std::uint64_t begin, std::uint64_t end) {
                for (; begin < end && rises; begin += block_keys) {
                    if (!block_rises(begin, count)) {
                        rises = false;
                    }
                }
            });
        }
        return rises;
    }

    void write(const Streams& from, std::uint64_t begin, std::uint64_t end, std::uint64_t place) const {
        for_blocks(from, begin, end, true, [&](std::uint64_t at, Word* ranks, Tag* tags, std::size_t size) {
            streams_.write(place + at, size, ranks, tags);
        });
    }

    /// Writes entries that are in order, on all the threads.
    void pass_on(const Streams& from, std::uint64_t count, std::uint64_t place) const {
        Stripes{count, threads_}.each(
            [&](std::uint64_t /*stripe*/, std::uint64_t begin, std::uint64_t end) { write(from, begin, end, place); });
    }

    void finish(unsigned which, Item* entries, std::uint64_t count, std::uint64_t place) {
        std::unique_ptr<Worker>& worker = workers_[which];
        if (!worker) {
            // NOLINTNEXTLINE(modernize-make-unique): that would zero its counters.
            worker.reset(new Worker);
        }
        worker->spare.make_room(count, sizeof(Item));
        const Item* const sorted = worker->sorter.sort(entries, worker->spare.template as<Item>(), count);
        alignas(64) Block<Word> ranks;
        alignas(64) Block<Tag> tags;
        for (std::uint64_t begin = 0; begin < count; begin += block_keys) {
            const std::size_t size = std::min<std::uint64_t>(count - begin, block_keys);
#pragma GCC unroll 4
            for (std::size_t i = 0; i < size; ++i) {
                ranks[i] = sorted[begin + i].rank;
                if constexpr (has_tags) {
                    tags[i] = sorted[begin + i].tag;
                }
            }
            streams_.write(place + begin, size, ranks.data(), tags.data());
        }
    }

    [[nodiscard]] Extremes<Word> extremes_of(const Streams& from, std::uint64_t count) const {
        std::mutex mutex;
        Extremes<Word> all;
        Stripes{count, threads_}.each([&](std::uint64_t /*stripe*/, std::uint64_t begin, std::uint64_t end) {
            Extremes<Word> mine;
            for_blocks(from, begin, end, false,
                       [&](std::uint64_t /*at*/, Word* ranks, Tag* /*tags*/, std::size_t size) {
                           mine = loops_.extremes(ranks, size, mine);
                       });
            const std::lock_guard lock{mutex};
            all = {std::min(all.least, mine.least), std::max(all.most, mine.most)};
        });
        return all;
    }

    /// Moves the entries to their buckets in `to`, and returns where each bucket starts, and the last ends.
    std::vector<std::uint64_t> scatter(const Streams& from, std::uint64_t count, const BucketPlan<Word>& plan,
                                       Item* to) const {
        const Stripes stripes{count, threads_};
        const std::size_t buckets = plan.count();
        const std::size_t row = buckets + 16;
        std::vector<std::uint64_t> cursors(stripes.count() * row);
        const auto for_buckets = [&](bool with_tags, auto visit) {
            stripes.each([&](std::uint64_t stripe, std::uint64_t begin, std::uint64_t end) {
                std::uint64_t* const mine = cursors.data() + stripe * row;
                alignas(64) Block<std::uint32_t> found;
                for_blocks(from, begin, end, with_tags,
                           [&](std::uint64_t /*at*/, Word* ranks, Tag* tags, std::size_t size) {
                               loops_.find_buckets(ranks, size, plan.map(), found.data());
#pragma GCC unroll 4
                               for (std::size_t i = 0; i < size; ++i) {
                                   visit(mine[found[i]], ranks, tags, i);
                               }
                           });
            });
        };
        for_buckets(false, [](std::uint64_t& size, const Word*, const Tag*, std::size_t) { ++size; });
        std::vector<std::uint64_t> starts(buckets + 1);
        for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
            std::uint64_t next = starts[bucket];
            for (std::size_t stripe = 0; stripe < stripes.count(); ++stripe) {
                next += std::exchange(cursors[stripe * row + bucket], next);
            }
            starts[bucket + 1] = next;
        }
        for_buckets(true, [to](std::uint64_t& cursor, const Word* ranks, const Tag* tags, std::size_t i) {
            Item* const target = to + cursor++;
            *target = entry_of(ranks, tags, i);
            os::prefetch(target, 64);
        });
        return starts;
    }

    /// Sorts by way of `to`, and writes the result from `place` on. `other` is further room of that size, or null. With
    /// its exact `range`, an input that is not all one value is sure to be cut.
    // NOLINTNEXTLINE(misc-no-recursion)
    void distribute(const Streams& from, std::uint64_t count, std::optional<Extremes<Word>> range, Item* to,
                    Item* other, std::uint64_t place) {
        const std::size_t wanted = std::min(std::max<std::uint64_t>(count / bucket_goal, 8 * threads_), most_buckets);
        const std::vector<Word> sample = sorted_sample<Word>(count, 16 * wanted, [&](std::uint64_t at) {
            Word rank = 0;
            from.read_ranks(at, 1, &rank);
            return rank;
        });
        const BucketPlan<Word> plan{sample, range.value_or(Extremes<Word>{sample.front(), sample.back()}), wanted};
        const std::vector<std::uint64_t> starts = scatter(from, count, plan, to);
        const auto size_of = [&](std::size_t bucket) { return starts[bucket + 1] - starts[bucket]; };
        // Sharing a bucket costs another pass, which pays only if the bucket is much of all the work.
        const std::uint64_t limit =
            std::clamp<std::uint64_t>(count / threads_ / 2, 2 * bucket_goal, std::max(largest_bucket, count >> 7));
        parallel_claims(threads_, plan.count(), [&](unsigned worker, std::uint64_t bucket) {
            if (size_of(bucket) <= std::min(limit, most_for_one_thread)) {
                finish(worker, to + starts[bucket], size_of(bucket), place + starts[bucket]);
            }
        });
        HostArray room;
        for (std::size_t bucket = 0; bucket < plan.count(); ++bucket) {
            const std::uint64_t size = size_of(bucket);
            if (size <= std::min(limit, most_for_one_thread)) {
                continue;
            }
            Item* const entries = to + starts[bucket];
            const Extremes<Word> exact = extremes_of(streams_of(entries), size);
            if (exact.least == exact.most) {
                pass_on(streams_of(entries), size, place + starts[bucket]);
                continue;
            }
            room.make_room(other == nullptr ? size : 0, sizeof(Item));
            distribute(streams_of(entries), size, exact, other != nullptr ? other : room.as<Item>(), entries,
                       place + starts[bucket]);
        }
    }

    /// Its counters have 32 bits.
    static constexpr std::uint64_t most_for_one_thread = 1U << 31;

    const WordLoops<Word>& loops_ = word_loops<Word>();
    const Streams& streams_;
    unsigned threads_;
    std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace

template <class Word, class Tag>
void sort_entries(const EntryStreams<Word, Tag>& streams, std::uint64_t count, unsigned threads) {
    SampleSort<Word, Tag>{streams, threads}.sort(count);
}

template void sort_entries(const EntryStreams<std::uint32_t, NoTag>&, std::uint64_t, unsigned);
template void sort_entries(const EntryStreams<std::uint32_t, std::uint32_t>&, std::uint64_t, unsigned);
template void sort_entries(const EntryStreams<std::uint32_t, std::uint64_t>&, std::uint64_t, unsigned);
template void sort_entries(const EntryStreams<std::uint64_t, NoTag>&, std::uint64_t, unsigned);
template void sort_entries(const EntryStreams<std::uint64_t, std::uint32_t>&, std::uint64_t, unsigned);
template void sort_entries(const EntryStreams<std::uint64_t, std::uint64_t>&, std::uint64_t, unsigned);

}  // namespace clsort
