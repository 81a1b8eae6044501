#include "host/selection.hpp"

#include <cmath>
#include <numeric>
#include <optional>

#include "host/keys.hpp"
#include "host/marks.hpp"
#include "host/small_array.hpp"
#include "host/stripes.hpp"

namespace clsort {
namespace {

/// Where the key of some place lies in a sample, but for a chance of about one in 30,000 on each side.
struct SampleRange {
    double first, last;

    SampleRange(std::uint64_t place, std::uint64_t count, std::size_t sample_size) {
        const double share = static_cast<double>(place) / static_cast<double>(count);
        const double expected = share * static_cast<double>(sample_size);
        const double margin = 4 * std::sqrt(expected * (1 - share)) + 4;
        first = expected - margin;
        last = expected + margin;
    }

    template <class Word>
    [[nodiscard]] Extremes<Word> window(const std::vector<Word>& sample) const {
        return {first < 0 ? 0 : sample[static_cast<std::size_t>(first)],
                last >= static_cast<double>(sample.size()) ? ~Word{0} : sample[static_cast<std::size_t>(last)]};
    }
};

template <class Word>
std::vector<Word> sample_of(const KeyColumn& column, std::uint64_t count, double size) {
    return sorted_sample<Word>(count, static_cast<std::size_t>(size),
                               [&, order = column.order()](std::uint64_t at) { return order.code(column.key(at)); });
}

/// The positions of the keys up to a limit. Of those that equal it, a stripe keeps only its first `top`.
template <class Word>
std::vector<std::uint64_t> positions_up_to(const KeyColumn& column, const Stripes& stripes, Word limit,
                                           std::uint64_t top) {
    std::vector<std::vector<std::uint64_t>> found(stripes.count());
    stripes.each([&](std::uint64_t stripe, std::uint64_t begin, std::uint64_t end) {
        std::vector<std::uint64_t> mine;
        std::uint64_t equal = 0;
        std::array<std::uint64_t, block_keys / 64> marks;
        column.for_blocks<Word>(begin, end, [&](std::uint64_t first, const Word* codes, std::size_t size) {
            if (equal >= top && limit == 0) {
                return;
            }
            word_loops<Word>().mark_up_to(codes, size, limit - (equal >= top), marks.data());
            for (std::size_t word = 0; word < mark_words(size); ++word) {
                for_marks(marks[word], 64 * word, [&](std::uint64_t at) {
                    mine.push_back(first + at);
                    equal += codes[at] == limit;
                });
            }
        });
        found[stripe] = std::move(mine);
    });
    for (std::size_t stripe = 1; stripe < found.size(); ++stripe) {
        found.front().insert(found.front().end(), found[stripe].begin(), found[stripe].end());
    }
    return std::move(found.front());
}

/// What one pass over the keys finds of a window.
template <class Word>
struct Sifted {
    Extremes<Word> window;
    WindowTally tally{};
    std::vector<Word> inside{};

    void add(const Sifted& other) {
        tally = {tally.below_low + other.tally.below_low, tally.up_to_low + other.tally.up_to_low,
                 tally.below_high + other.tally.below_high, tally.up_to_high + other.tally.up_to_high};
        inside.insert(inside.end(), other.inside.begin(), other.inside.end());
    }

    /// Once `inside` is sorted. Nothing if the place is outside the window.
    [[nodiscard]] std::optional<Word> code_at(std::uint64_t place) const {
        if (place < tally.below_low || place >= tally.up_to_high) {
            return std::nullopt;
        }
        if (place < tally.up_to_low) {
            return window.least;
        }
        return place < tally.below_high ? inside[place - tally.up_to_low] : window.most;
    }
};

/// Windows that almost surely hold the places. Those that overlap are joined. Those that only touch are not, since the
/// key that they share may be common, and would then lie inside.
template <class Word>
std::vector<Sifted<Word>> choose_windows(const KeyColumn& column, std::uint64_t count,
                                         std::vector<std::uint64_t> places) {
    const auto sample = sample_of<Word>(column, count, std::pow(static_cast<double>(count), 2.0 / 3) / 2);
    std::ranges::sort(places);
    std::vector<Sifted<Word>> windows;
    for (const std::uint64_t place : places) {
        const Extremes<Word> window = SampleRange{place, count, sample.size()}.window(sample);
        if (windows.empty() ||
            (window.least >= windows.back().window.most && window.most > windows.back().window.most)) {
            windows.push_back({window});
        }
        windows.back().window.most = std::max(windows.back().window.most, window.most);
    }
    return windows;
}

/// Returns false if a window has missed its place.
template <class Word>
bool select_by_windows(const KeyColumn& column, std::uint64_t count, std::span<const std::uint64_t> places,
                       std::uint64_t* found_codes, unsigned threads) {
    std::vector<Sifted<Word>> all = choose_windows<Word>(column, count, {places.begin(), places.end()});
    const Stripes stripes{count, threads};
    std::vector<std::vector<Sifted<Word>>> found(stripes.count());
    stripes.each([&](std::uint64_t stripe, std::uint64_t begin, std::uint64_t end) {
        std::vector<Sifted<Word>> mine = all;
        Block<Word> inside;
        column.for_blocks<Word>(begin, end, [&](std::uint64_t /*first*/, const Word* codes, std::size_t size) {
            for (Sifted<Word>& each : mine) {
                const std::size_t more = word_loops<Word>().sift(codes, size, each.window, each.tally, inside.data());
                each.inside.insert(each.inside.end(), inside.begin(), inside.begin() + more);
            }
        });
        found[stripe] = std::move(mine);
    });
    for (std::size_t which = 0; which < all.size(); ++which) {
        for (const std::vector<Sifted<Word>>& of_stripe : found) {
            all[which].add(of_stripe[which]);
        }
        auto* const inside = reinterpret_cast<std::byte*>(all[which].inside.data());
        const std::uint64_t size = all[which].inside.size();
        sort_keys({inside, sizeof(Word) == 8 ? u64 : u32}, size, inside,
                  std::min(threads, cores_for(size, sort_grain)));
    }
    for (const std::uint64_t place : places) {
        std::optional<Word> code;
        for (auto each = all.begin(); !code && each != all.end(); ++each) {
            code = each->code_at(place);
        }
        if (!code) {
            return false;
        }
        *found_codes++ = *code;
    }
    return true;
}

/// For each 64 keys, the marks of those below a code and of those up to it.
using MarkPair = std::array<std::uint64_t, 2>;

template <class Word>
void mark_sides(const KeyColumn& column, std::uint64_t begin, std::uint64_t end, Word middle, MarkPair* marks) {
    column.for_blocks<Word>(begin, end, [&](std::uint64_t first, const Word* codes, std::size_t size) {
        std::array<std::uint64_t, block_keys / 64> below{};
        std::array<std::uint64_t, block_keys / 64> up_to;
        word_loops<Word>().mark_up_to(codes, middle > 0 ? size : 0, middle - 1, below.data());
        word_loops<Word>().mark_up_to(codes, size, middle, up_to.data());
        for (std::size_t word = 0; word < mark_words(size); ++word) {
            marks[first / 64 + word] = {below[word], up_to[word]};
        }
    });
}

}  // namespace

std::vector<std::uint64_t> shortlist(const KeyColumn& column, std::uint64_t count, std::uint64_t top,
                                     unsigned threads) {
    return with_word(column.type, [&](auto word) {
        using Word = decltype(word);
        const Stripes stripes{count, threads};
        const auto sample = sample_of<Word>(column, count, 2 * std::sqrt(static_cast<double>(count)));
        const Word limit = SampleRange{top, count, sample.size()}.window(sample).most;
        std::vector<std::uint64_t> found = positions_up_to(column, stripes, limit, top);
        return found.size() >= top ? found : positions_up_to(column, stripes, ~Word{0}, top);
    });
}

void find_codes_at(const KeyColumn& column, std::uint64_t count, std::span<const std::uint64_t> places,
                   std::uint64_t* codes, unsigned threads) {
    // Windows spare a copy, which matters once that leaves the cache. Each costs a pass, and a sort about ten.
    const auto by_windows = [&](auto word) {
        return select_by_windows<decltype(word)>(column, count, places, codes, threads);
    };
    if (count > 1 << 17 && places.size() <= 12 && with_word(column.type, by_windows)) {
        return;
    }
    SmallArray<std::uint64_t, 32> rising{places.size()};
    std::ranges::copy(places, rising.data());
    best_sorts_for(places.size()).sort(rising.data(), places.size());
    SmallArray<std::byte, 4096> copy{count * column.type.bytes};
    sort_keys(column, count, copy.data(), threads, {rising.data(), places.size() < count / 32 ? places.size() : 0});
    std::ranges::transform(places, codes, [parted = column.at(copy.data())](auto place) { return parted.code(place); });
}

void partition_positions(const KeyColumn& column, std::uint64_t count, std::uint64_t place, const Tags& positions,
                         unsigned threads) {
    std::uint64_t middle = 0;
    find_codes_at(column, count, {&place, 1}, &middle, threads);
    const Stripes stripes{mark_words(count), threads};
    SmallArray<MarkPair, 256> room{mark_words(count)};
    MarkPair* const marks = room.data();
    // The keys below the middle and up to it, before each stripe.
    std::vector<MarkPair> before(stripes.count() + 1);
    stripes.each([&](std::uint64_t stripe, std::uint64_t first, std::uint64_t last) {
        with_word(column.type, [&](auto word) {
            mark_sides(column, 64 * first, std::min(64 * last, count), static_cast<decltype(word)>(middle), marks);
        });
        before[stripe + 1] = vectorised([=] {
            return std::accumulate(marks + first, marks + last, MarkPair{}, [](MarkPair sums, MarkPair each) {
                return MarkPair{sums[0] + std::popcount(each[0]), sums[1] + std::popcount(each[1])};
            });
        });
    });
    for (std::size_t stripe = 1; stripe < before.size(); ++stripe) {
        before[stripe] = {before[stripe][0] + before[stripe - 1][0], before[stripe][1] + before[stripe - 1][1]};
    }
    stripes.each([&](std::uint64_t stripe, std::uint64_t first, std::uint64_t last) {
        const auto places_at = [&](std::uint64_t edge, std::uint64_t keys) {
            const MarkPair own = before[edge];
            return std::array{own[0], before.back()[0] + own[1] - own[0], before.back()[1] + keys - own[1]};
        };
        const auto list_as = [=, to = positions.to, base = positions.base, begins = places_at(stripe, 64 * first),
                              ends = places_at(stripe + 1, std::min(64 * last, count))](auto stored) {
            std::array next = begins;
            for (std::uint64_t word = first; word < last; ++word) {
                const auto [below, up_to] = marks[word];
                const std::array parts{below, up_to & ~below, marks_in(word, count) & ~up_to};
                for (std::size_t i = 0; i < parts.size(); ++i) {
                    next[i] = list_marked<decltype(stored)>(parts[i], base + 64 * word, to, next[i], ends[i]);
                }
            }
        };
        vectorised(
            [=, narrow = positions.bytes == 4] { narrow ? list_as(std::uint32_t{}) : list_as(std::uint64_t{}); });
    });
}

}  // namespace clsort
