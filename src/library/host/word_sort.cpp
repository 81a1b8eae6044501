#include "host/word_sort.hpp"

#include <bit>
#include <memory>
#include <new>

#include "host/column.hpp"
#include "host/stable/entries.hpp"
#include "host/stripes.hpp"
#include "host/vectors/vectorised.hpp"

namespace clsort {
namespace {

template <class Word>
class PartSorter {
public:
    static constexpr std::uint64_t longest_part = (256 << 10) / sizeof(Word);

    /// `patience` bounds the depth.
    void sort(Word* words, std::uint64_t count, int patience) {  // NOLINT(misc-no-recursion)
        if (count <= longest_part) {
            if (best_sorts().vector_bytes >= 4 * sizeof(Word) && !are_spread_evenly(words, count)) {
                loops_.sort(words, count, {});
                return;
            }
            // The passes count and then place, so they work on a copy, which no other thread can change in between.
            std::copy_n(words, count, part_.data());
            const Extremes<Word> range = loops_.extremes(part_.data(), count, {});
            std::copy_n(count > 1 ? sorter_.sort(part_.data(), spare_.data(), count, range) : part_.data(), count,
                        words);
            return;
        }
        std::array<Word, 63> sample;
        draw_sorted_sample<Word>(sample, count, [&](std::uint64_t at) { return words[at]; });
        // Such ranges have a common key, and the quicksort is quick on those.
        if (patience == 0 || sample[sample.size() / 2] == sample.front()) {
            loops_.sort(words, count, {});
            return;
        }
        const std::uint64_t below = loops_.partition(words, count, sample[sample.size() / 2]);
        sort(words, below, patience - 1);
        sort(words + below, count - below, patience - 1);
    }

private:
    /// Repeats, and gaps such as floats have around zero, slow counting passes more than a quicksort of four lanes.
    static bool are_spread_evenly(const Word* words, std::uint64_t count) {
        std::array<Word, 32> sample;
        if (count < 64 * sample.size()) {
            return false;
        }
        draw_sorted_sample<Word>(sample, count, [&](std::uint64_t at) { return words[at]; });
        const auto is_uneven = [&](Word a, Word b) { return a == b || b - a > (sample.back() - sample.front()) / 3; };
        return std::ranges::adjacent_find(sample, is_uneven) == sample.end();
    }

    const WordLoops<Word>& loops_ = word_loops<Word>();
    EntrySorter<Word> sorter_;
    alignas(8) std::array<Word, longest_part> part_, spare_;
};

/// Words that differ by less than 2^32 sort twice as fast as such differences, in the first half of their own room.
bool sort_as_narrow(std::uint64_t* words, std::uint64_t count) {
    const auto is_narrow = [](Extremes<std::uint64_t> range) { return (range.most - range.least) >> 32 == 0; };
    const WordLoops<std::uint64_t>& loops = word_loops<std::uint64_t>();
    Extremes<std::uint64_t> range{std::min(words[count / 2], words[count - 1]),
                                  std::max(words[count / 2], words[count - 1])};
    for (std::uint64_t at = 0, size = 16; at < count && is_narrow(range); at += size, size *= 2) {
        range = loops.extremes(words + at, std::min(size, count - at), range);
    }
    if (!is_narrow(range)) {
        return false;
    }
    auto* const bytes = reinterpret_cast<std::byte*>(words);
    alignas(64) Block<std::uint32_t> block;
    for (std::uint64_t at = 0; at < count; at += block_keys) {
        const std::size_t size = std::min<std::uint64_t>(count - at, block_keys);
        vectorised([size, from = words + at, to = block.data(), least = range.least] {
            std::transform(from, from + size, to, [=](auto word) { return static_cast<std::uint32_t>(word - least); });
        });
        std::memcpy(bytes + 4 * at, block.data(), 4 * size);
    }
    sort_words_here(reinterpret_cast<std::uint32_t*>(words), count);
    for (std::uint64_t end = count; end > 0;) {
        const std::size_t size = std::min<std::uint64_t>(end, block_keys);
        end -= size;
        std::memcpy(block.data(), bytes + 4 * end, 4 * size);
        vectorised([size, from = block.data(), to = words + end, least = range.least] {
            std::transform(from, from + size, to, [=](std::uint64_t word) { return word + least; });
        });
    }
    return true;
}

}  // namespace

template <class Word>
void sort_words_here(Word* words, std::uint64_t count) noexcept {
    if constexpr (sizeof(Word) == 8) {
        if (count >= 128 && sort_as_narrow(words, count)) {
            return;
        }
    }
    const bool counting_pays = count >= 1 << 14 && best_sorts().vector_bytes < 8 * sizeof(Word);
    if (const std::unique_ptr<PartSorter<Word>> parts{counting_pays ? new (std::nothrow) PartSorter<Word> : nullptr}) {
        parts->sort(words, count, static_cast<int>(std::bit_width(count / PartSorter<Word>::longest_part)) + 4);
    } else {
        best_sorts_for(count).sort(words, count);
    }
}

template void sort_words_here(std::uint32_t*, std::uint64_t) noexcept;
template void sort_words_here(std::uint64_t*, std::uint64_t) noexcept;

}  // namespace clsort
