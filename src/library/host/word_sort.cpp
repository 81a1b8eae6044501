#include "host/word_sort.hpp"

#include <bit>
#include <memory>
#include <new>

#include "host/stable/entries.hpp"
#include "host/stripes.hpp"

namespace clsort {
namespace {

template <class Word>
class PartSorter {
public:
    static constexpr std::uint64_t longest_part = (256 << 10) / sizeof(Word);

    /// `patience` bounds the depth.
    void sort(Word* words, std::uint64_t count, int patience) {  // NOLINT(misc-no-recursion)
        if (count <= longest_part) {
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
    const WordLoops<Word>& loops_ = word_loops<Word>();
    EntrySorter<Word> sorter_;
    alignas(8) std::array<Word, longest_part> part_, spare_;
};

}  // namespace

template <class Word>
void sort_words_here(Word* words, std::uint64_t count) noexcept {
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
