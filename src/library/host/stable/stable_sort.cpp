// All buckets are found first, in scratch, and only then sorted and written. That second part allocates nothing, so a
// lack of memory leaves the caller's arrays as they were.
#include "host/stable/stable_sort.hpp"

#include <algorithm>
#include <deque>
#include <memory>
#include <utility>
#include <vector>

#include "host/kept_scratch.hpp"
#include "host/stable/buckets.hpp"
#include "host/stable/carve.hpp"
#include "host/stable/chunks.hpp"

namespace clsort {
namespace {

/// A bucket of this many entries and its spare room fit the second-level cache.
template <class Item>
constexpr std::uint64_t bucket_goal = (128 << 10) / sizeof(Item);

template <class Word, class Tag>
class SampleSort {
public:
    using Item = Entry<Word, Tag>;

    SampleSort(const EntryStreams<Word, Tag>& streams, std::uint64_t count, unsigned threads)
        : streams_{streams},
          count_{count},
          threads_{threads},
          scratch_{count * sizeof(Item)},
          chunks_{scratch_.as<Item>(), count, threads} {
        const std::uint64_t cached = std::clamp<std::uint64_t>(count / (most_buckets / 4), 4 * goal, most_entries);
        most_size_ = std::clamp(count / threads / 2, 2 * goal, cached);
        const std::uint64_t buckets = std::min(std::max(count / goal, std::uint64_t{8} * threads), most_buckets);
        usual_size_ = std::clamp<std::uint64_t>(count / buckets, 1, most_size_);
    }

    SortEffort sort() {
        cut_input();
        while (!large_.empty()) {
            const auto [bucket, levels] = large_.back();
            large_.pop_back();
            cut_again(bucket, levels);
        }
        finish();
        return effort_;
    }

private:
    static constexpr std::uint64_t goal = bucket_goal<Item>;
    static constexpr std::uint64_t most_buckets = 1024;

    /// What one thread writes: a bucket to sort, or one that is all one value, in some of the chunks.
    struct Task {
        Bucket bucket;
        std::uint64_t first_chunk, last_chunk;
        bool needs_sorting;
    };

    /// Gives each thread room of its own.
    void make_rooms(std::uint64_t bytes) {
        for (HostArray& room : rooms_) {
            room.make_room(bytes, 1);
        }
    }

    [[nodiscard]] std::size_t buckets_for(std::uint64_t size) const {
        return std::clamp<std::uint64_t>(size / usual_size_, 1, most_buckets);
    }

    void cut_input() {
        std::vector<Edge>& edges = edges_.emplace_back(2 * chunks_.count());
        for (std::uint64_t chunk = 0; chunk < chunks_.count(); ++chunk) {
            edges[chunks_.count() + chunk] =
                static_cast<Edge>(std::min<std::uint64_t>(count_ - chunk * chunks_.each(), chunks_.each()));
        }
        const std::size_t wanted = buckets_for(count_);
        const std::vector<Word> sample = sorted_sample<Word>(count_, 16 * wanted, [&](std::uint64_t at) {
            Word code = 0;
            streams_.read_codes(at, 1, &code);
            return code;
        });
        const Bucket all{edges.data(), edges.data() + chunks_.count(), 0, count_};
        const auto read = [&](std::uint64_t chunk, std::size_t at, std::size_t size, Word* codes, Tag* tags) {
            streams_.read_codes(chunk * chunks_.each() + at, size, codes);
            streams_.read_tags(chunk * chunks_.each() + at, size, tags);
        };
        // A search takes about half as long as another level.
        if (const CellPlan<Word> cells{sample, wanted};
            cells.left_crowded(sample, sample.size() * most_size_ / count_) <= sample.size() / 3) {
            carve(all, 1, cells, read);
        } else {
            carve(all, 1, SplitterPlan<Word>{sample, wanted, {sample.front(), sample.back()}}, read);
        }
    }

    /// With its exact range, a bucket is sure to be narrowed.
    void cut_again(const Bucket& bucket, unsigned levels) {
        const Extremes<Word> range = extremes_of(bucket);
        if (range.least == range.most) {
            share_out(bucket);
            return;
        }
        // The sample asks for rising places.
        std::uint64_t reached = 0;
        std::uint64_t before = 0;
        const std::size_t wanted = buckets_for(bucket.size);
        const std::vector<Word> sample = sorted_sample<Word>(bucket.size, 16 * wanted, [&](std::uint64_t at) {
            while (at - before >= chunks_.run(bucket, reached).size()) {
                before += chunks_.run(bucket, reached++).size();
            }
            return Word{chunks_.run(bucket, reached)[at - before].code};
        });
        carve(bucket, levels + 1, SplitterPlan<Word>{sample, wanted, range},
              [&](std::uint64_t chunk, std::size_t at, std::size_t size, Word* codes, Tag* tags) {
                  unpack<Word, Tag>(chunks_.run(bucket, chunk).subspan(at, size), codes, tags);
              });
    }

    [[nodiscard]] Extremes<Word> extremes_of(const Bucket& bucket) const {
        const Stripes stripes{chunks_.count(), threads_};
        std::vector<Extremes<Word>> found(stripes.count());
        stripes.each([&](std::uint64_t stripe, std::uint64_t first, std::uint64_t last) {
            Extremes<Word> mine;
            chunks_.for_runs(bucket, first, last,
                             [&](std::span<const Item> run) { mine.add(extremes_in(run.data(), run.size())); });
            found[stripe] = mine;
        });
        Extremes<Word> all;
        std::ranges::for_each(found, [&](Extremes<Word> each) { all.add(each); });
        return all;
    }

    /// Makes a bucket of one value into a few tasks.
    void share_out(const Bucket& bucket) {
        Task task{{bucket.begins, bucket.ends, bucket.place, 0}, 0, 0, false};
        while (task.last_chunk < chunks_.count()) {
            task.bucket.size += chunks_.run(bucket, task.last_chunk++).size();
            if (task.bucket.size >= usual_size_ || task.last_chunk == chunks_.count()) {
                tasks_.push_back(task);
                task.bucket.place += std::exchange(task.bucket.size, 0);
                task.first_chunk = task.last_chunk;
            }
        }
    }

    /// Groups a bucket's run in each chunk by the plan. read(chunk, at, size, codes, tags) gives a block of one.
    template <class Plan, class Read>
    void carve(const Bucket& whole, unsigned level, const Plan& plan, Read read) {
        const std::size_t buckets = plan.count();
        std::vector<std::uint64_t> sizes(threads_ * buckets);
        // For each chunk, where each bucket ends.
        HostArray rows{chunks_.count() * buckets, sizeof(Edge)};
        make_rooms(Carver<Word, Tag>::bytes_for(chunks_.each(), buckets));
        parallel_claims(threads_, chunks_.count(), [&](unsigned worker, std::uint64_t chunk) {
            const auto read_block = [&](std::size_t at, std::size_t size, Word* codes, Tag* tags, BucketNumber* found) {
                read(chunk, at, size, codes, tags);
                plan.find(codes, size, found);
            };
            const Carver<Word, Tag> carver{rooms_[worker].data(), chunks_.each(), buckets};
            const std::span<const std::uint32_t> ends = carver.carve(chunks_.run(whole, chunk), read_block);
            std::uint64_t* const totals = sizes.data() + worker * buckets;
            Edge* const row = rows.as<Edge>() + chunk * buckets;
            for (std::size_t bucket = 0, first = whole.begins[chunk], begin = 0; bucket < buckets; ++bucket) {
                totals[bucket] += ends[bucket] - std::exchange(begin, ends[bucket]);
                row[bucket] = static_cast<Edge>(first + ends[bucket]);
            }
        });
        for (std::size_t i = buckets; i < sizes.size(); ++i) {
            sizes[i % buckets] += sizes[i];
        }
        effort_ = {std::max(effort_.levels, level), effort_.moves + whole.size};
        list_buckets(whole, level, {sizes.data(), buckets}, rows.as<Edge>());
    }

    /// Joins neighbours that are small, which moves nothing. Each is then a task, or is to be cut again.
    void list_buckets(const Bucket& whole, unsigned level, std::span<const std::uint64_t> sizes, const Edge* rows) {
        std::vector<std::size_t> lasts;
        std::vector<std::uint64_t> joined;
        for (std::size_t bucket = 0; bucket < sizes.size(); ++bucket) {
            if (sizes[bucket] == 0) {
                continue;
            }
            if (joined.empty() || joined.back() + sizes[bucket] > usual_size_) {
                joined.emplace_back();
                lasts.emplace_back();
            }
            joined.back() += sizes[bucket];
            lasts.back() = bucket;
        }
        const std::uint64_t chunks = chunks_.count();
        Edge* const ends = edges_.emplace_back(joined.size() * chunks).data();
        parallel_claims(threads_, ceil_div(chunks, 32), [&](unsigned /*worker*/, std::uint64_t band) {
            for (std::size_t bucket = 0; bucket < lasts.size(); ++bucket) {
                for (std::uint64_t chunk = 32 * band; chunk < std::min(32 * band + 32, chunks); ++chunk) {
                    ends[bucket * chunks + chunk] = rows[chunk * sizes.size() + lasts[bucket]];
                }
            }
        });
        Bucket next{nullptr, whole.begins, whole.place, 0};
        for (std::size_t bucket = 0; bucket < joined.size(); ++bucket) {
            next = {next.ends, ends + bucket * chunks, next.place + next.size, joined[bucket]};
            if (next.size > most_size_) {
                large_.emplace_back(next, level);
            } else {
                tasks_.push_back({next, 0, chunks, true});
            }
        }
    }

    void finish() {
        std::uint64_t longest = 0;
        for (const Task& task : tasks_) {
            longest = std::max(longest, task.needs_sorting ? task.bucket.size : 0);
        }
        make_rooms(SortingRoom<Item>::bytes_for(longest));
        // NOLINTNEXTLINE(modernize-avoid-c-arrays): a vector would zero their counters.
        const std::unique_ptr<EntrySorter<Item>[]> sorters { new EntrySorter<Item>[ threads_ ] };
        parallel_claims(threads_, tasks_.size(), [&, each = sorters.get()](unsigned worker, std::uint64_t index) {
            const Task& task = tasks_[index];
            task.needs_sorting ? sort_bucket(task.bucket, rooms_[worker].data(), each[worker]) : pass_on(task);
        });
    }

    void pass_on(const Task& task) const {
        std::uint64_t place = task.bucket.place;
        chunks_.for_runs(task.bucket, task.first_chunk, task.last_chunk, [&](std::span<const Item> run) {
            streams_.write_entries(run, std::exchange(place, place + run.size()));
        });
    }

    void sort_bucket(const Bucket& bucket, std::byte* memory, EntrySorter<Item>& sorter) const {
        const SortingRoom<Item> room{memory, bucket.size};
        Item* next = room.entries;
        Extremes<Word> range;
        chunks_.for_runs(bucket, 0, chunks_.count(), [&](std::span<const Item> run) {
            // In locals, which the stores cannot alias.
            Extremes<Word> seen = range;
            Item* __restrict to = std::exchange(next, next + run.size());
            for (const Item entry : run) {
                *to++ = entry;
                seen.add({entry.code, entry.code});
            }
            range = seen;
        });
        streams_.write_entries({sorter.sort(room.entries, room.spare, bucket.size, range), bucket.size}, bucket.place);
    }

    const EntryStreams<Word, Tag>& streams_;
    std::uint64_t count_;
    unsigned threads_;
    std::uint64_t usual_size_ = 0;
    /// A larger bucket is cut again, since it would leave the cache or keep the other threads waiting.
    std::uint64_t most_size_ = 0;
    KeptScratch scratch_;
    Chunks<Item> chunks_;
    std::deque<std::vector<Edge>> edges_;             ///< What the buckets point into.
    std::vector<std::pair<Bucket, unsigned>> large_;  ///< Those to cut again, each with its levels so far.
    std::vector<Task> tasks_;
    std::vector<HostArray> rooms_{threads_};
    SortEffort effort_;
};

template <class Word, class Tag>
void sort_as_one_bucket(const EntryStreams<Word, Tag>& streams, std::uint64_t count) {
    using Item = Entry<Word, Tag>;
    KeptScratch scratch{SortingRoom<Item>::bytes_for(count)};
    const SortingRoom<Item> room{scratch.as<std::byte>(), count};
    // NOLINTNEXTLINE(modernize-make-unique): that would zero its counters.
    const std::unique_ptr<EntrySorter<Item>> sorter{new EntrySorter<Item>};
    Extremes<Word> range;
    streams.read_blocks(0, count, [&](std::uint64_t at, std::size_t size, const Word* codes, const Tag* tags) {
        range = word_loops<Word>().extremes(codes, size, range);
        for (std::size_t i = 0; i < size; ++i) {
            room.entries[at + i] = {codes[i], tags[i]};
        }
    });
    streams.write_entries({sorter->sort(room.entries, room.spare, count, range), count}, 0);
}

}  // namespace

template <class Word, class Tag>
SortEffort sort_entries(const EntryStreams<Word, Tag>& streams, std::uint64_t count, unsigned threads) {
    if (streams.are_in_order(count, threads)) {
        Stripes{count, threads}.each([&](std::uint64_t /*stripe*/, std::uint64_t begin, std::uint64_t end) {
            streams.read_blocks(begin, end, streams.write);
        });
    } else if (threads == 1 && count <= 8 * bucket_goal<Entry<Word, Tag>>) {
        sort_as_one_bucket(streams, count);
    } else {
        return SampleSort<Word, Tag>{streams, count, threads}.sort();
    }
    return {};
}

template SortEffort sort_entries(const EntryStreams<std::uint32_t, std::uint32_t>&, std::uint64_t, unsigned);
template SortEffort sort_entries(const EntryStreams<std::uint32_t, std::uint64_t>&, std::uint64_t, unsigned);
template SortEffort sort_entries(const EntryStreams<std::uint64_t, std::uint32_t>&, std::uint64_t, unsigned);
template SortEffort sort_entries(const EntryStreams<std::uint64_t, std::uint64_t>&, std::uint64_t, unsigned);

}  // namespace clsort
