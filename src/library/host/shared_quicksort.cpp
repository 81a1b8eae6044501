// Ranges are partitioned in rounds. While they are fewer than the threads, several threads each partition a piece of
// one, and then swap the words that lie on the wrong side. Once ranges are short, each is sorted by one thread.
#include "host/shared_quicksort.hpp"

#include <algorithm>
#include <new>
#include <span>
#include <utility>
#include <vector>

#include "host/stripes.hpp"
#include "host/word_sort.hpp"

namespace clsort {
namespace {

template <class Word>
class SharedQuicksort {
public:
    SharedQuicksort(Word* words, Coding<Word> coding, Places places, unsigned threads)
        : words_{words}, coding_{coding}, places_{places}, threads_{threads} {}

    void sort(std::uint64_t count) noexcept {
        Range whole{0, count};
        std::vector<Range> parts;
        try {
            parts = cut(whole);
        } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch)
            // The words are all there, and one thread needs no memory to sort them.
        }
        const std::span<Range> short_ones = parts.empty() ? std::span{&whole, 1} : parts;
        std::ranges::sort(short_ones, std::greater{}, &Range::size);
        parallel_claims(threads_, short_ones.size(), [&](unsigned /*worker*/, std::uint64_t which) {
            const Range& range = short_ones[which];
            if (!is_finished(range)) {
                places_.empty() ? sort_words_here(words_ + range.begin, range.size())
                                : loops_.select(words_ + range.begin, range.size(), places_in(range), range.begin);
            }
            if (places_.empty()) {
                decode(range.begin, range.end);
            }
        });
        if (!places_.empty() && coding_.changes_keys()) {
            // A partition's ranges are too unequal to share this.
            Stripes{count, threads_}.each(
                [&](std::uint64_t /*stripe*/, std::uint64_t begin, std::uint64_t end) { decode(begin, end); });
        }
    }

private:
    static constexpr int most_rounds = 24;

    struct Range {
        std::uint64_t begin;
        std::uint64_t end;
        Extremes<Word> bounds{0, ~Word{0}};

        [[nodiscard]] std::uint64_t size() const { return end - begin; }
        [[nodiscard]] bool is_single_valued() const { return bounds.least == bounds.most; }
    };

    /// A part of a range that one thread partitions. Its words before `middle` are then below the pivot.
    struct Piece {
        std::size_t range;
        std::uint64_t begin, middle, end;
    };

    struct Swap {
        std::uint64_t left, right, size;
    };

    void decode(std::uint64_t begin, std::uint64_t end) const {
        loops_.decode(words_ + begin, end - begin, coding_, reinterpret_cast<std::byte*>(words_ + begin), sizeof(Word));
    }

    [[nodiscard]] Places places_in(const Range& range) const {
        return {std::ranges::lower_bound(places_, range.begin), std::ranges::lower_bound(places_, range.end)};
    }

    [[nodiscard]] bool is_finished(const Range& range) const {
        return range.is_single_valued() || (!places_.empty() && places_in(range).empty());
    }

    /// Partitions until the ranges are short, and returns those.
    std::vector<Range> cut(const Range& whole) {
        // With many short ranges the threads end at about the same time, whatever each costs.
        const std::uint64_t count = whole.size();
        const std::uint64_t short_enough = count / (std::uint64_t{threads_} * (count >> 20 > 0 ? 6 : 2)) * 9 / 8;
        std::vector<Range> long_ones{whole};
        std::vector<Range> short_ones;
        for (int round = 0; !long_ones.empty(); ++round) {
            for (const Range& range : partition_all(std::exchange(long_ones, {}))) {
                const bool done = range.size() <= short_enough || is_finished(range) || round == most_rounds;
                (done ? short_ones : long_ones).push_back(range);
            }
        }
        return short_ones;
    }

    /// The sample's median or one beside a lone place, or the next value if that would leave nothing below it. The
    /// caller has more than one value.
    [[nodiscard]] Word choose_pivot(const Range& range) const {
        const std::size_t size = std::clamp<std::uint64_t>(range.size() >> 10, 64, 1024);
        const auto sample = sorted_sample<Word>(range.size(), size, [&](auto at) { return words_[range.begin + at]; });
        const Places wanted = places_in(range);
        const double share = wanted.size() == 1
                                 ? static_cast<double>(wanted.front() - range.begin) / static_cast<double>(range.size())
                                 : 0.5;
        return std::max<Word>(sample[wanted.size() == 1 ? sample_beside(share, size) : size / 2],
                              range.bounds.least + 1);
    }

    /// Pairs the words from the pivot on that lie before the range's border with the lesser ones after it.
    static void list_swaps(std::span<const Piece> pieces, std::uint64_t border, std::uint64_t most,
                           std::vector<Swap>& swaps) {
        auto right = pieces.begin();
        std::uint64_t from = border;
        for (const Piece& left : pieces) {
            for (std::uint64_t at = left.middle; at < std::min(left.end, border);) {
                while (std::max(from, right->begin) >= right->middle) {
                    ++right;
                }
                from = std::max(from, right->begin);
                const std::uint64_t size = std::min({std::min(left.end, border) - at, right->middle - from, most});
                swaps.push_back({at, from, size});
                at += size;
                from += size;
            }
        }
    }

    /// Returns the two halves of each range.
    std::vector<Range> partition_all(const std::vector<Range>& ranges) {
        std::uint64_t total = 0;
        for (const Range& range : ranges) {
            total += range.size();
        }
        std::vector<Piece> pieces;
        std::vector<Word> pivots(ranges.size());
        for (std::size_t which = 0; which < ranges.size(); ++which) {
            const Range& range = ranges[which];
            const std::uint64_t parts = std::max<std::uint64_t>((range.size() * threads_ + total / 2) / total, 1);
            for (std::uint64_t part = 0; part < parts; ++part) {
                pieces.push_back({which, range.begin + range.size() * part / parts, 0,
                                  range.begin + range.size() * (part + 1) / parts});
            }
        }
        parallel_claims(threads_, ranges.size(),
                        [&](unsigned /*worker*/, std::uint64_t which) { pivots[which] = choose_pivot(ranges[which]); });
        parallel_claims(threads_, pieces.size(), [&](unsigned /*worker*/, std::uint64_t which) {
            Piece& piece = pieces[which];
            piece.middle =
                piece.begin + loops_.partition(words_ + piece.begin, piece.end - piece.begin, pivots[piece.range]);
        });

        std::vector<Range> halves;
        std::vector<Swap> swaps;
        for (auto first = pieces.begin(), last = first; first != pieces.end(); first = last) {
            const Range& range = ranges[first->range];
            const Word pivot = pivots[first->range];
            std::uint64_t border = range.begin;
            for (; last != pieces.end() && last->range == first->range; ++last) {
                border += last->middle - last->begin;
            }
            list_swaps({first, last}, border, total / threads_ / 8 + 1, swaps);
            halves.push_back({range.begin, border, {range.bounds.least, pivot - 1}});
            halves.push_back({border, range.end, {pivot, range.bounds.most}});
        }
        parallel_claims(threads_, swaps.size(), [&](unsigned /*worker*/, std::uint64_t which) {
            const auto [left, right, size] = swaps[which];
            std::swap_ranges(words_ + left, words_ + left + size, words_ + right);
        });
        return halves;
    }

    const WordLoops<Word>& loops_ = word_loops<Word>();
    Word* words_;
    Coding<Word> coding_;
    Places places_;
    unsigned threads_;
};

}  // namespace

template <class Word>
void shared_quicksort(Word* codes, std::uint64_t count, Coding<Word> coding, Places places, unsigned threads) {
    SharedQuicksort<Word>{codes, coding, places, threads}.sort(count);
}

template void shared_quicksort(std::uint32_t*, std::uint64_t, Coding<std::uint32_t>, Places, unsigned);
template void shared_quicksort(std::uint64_t*, std::uint64_t, Coding<std::uint64_t>, Places, unsigned);

}  // namespace clsort
