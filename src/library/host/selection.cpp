#include "host/selection.hpp"

#include <cmath>
#include <optional>

#include "host/keys.hpp"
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
        Block<std::uint16_t> places;
        column.for_blocks<Word>(begin, end, [&](std::uint64_t first, const Word* codes, std::size_t size) {
            if (equal >= top && limit == 0) {
                return;
            }
            const std::size_t hits = word_loops<Word>().find_up_to(codes, size, limit - (equal >= top), places.data());
            for (std::size_t i = 0; i < hits; ++i) {
                mine.push_back(first + places[i]);
                equal += codes[places[i]] == limit;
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

/// Nothing if a window has missed its place.
template <class Word>
std::optional<std::vector<std::uint64_t>> select_by_windows(const KeyColumn& column, std::uint64_t count,
                                                            std::span<const std::uint64_t> places, unsigned threads) {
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
    std::vector<std::uint64_t> keys;
    for (const std::uint64_t place : places) {
        std::optional<Word> code;
        for (auto each = all.begin(); !code && each != all.end(); ++each) {
            code = each->code_at(place);
        }
        if (!code) {
            return std::nullopt;
        }
        keys.push_back(column.order().key(*code));
    }
    return keys;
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

std::vector<std::uint64_t> keys_at(const KeyColumn& column, std::uint64_t count, std::span<const std::uint64_t> places,
                                   unsigned threads) {
    // Each window costs a pass in the cache, and a sort about as much as ten.
    if (count >= 4096 && places.size() <= 12) {
        auto keys = with_word(
            column.type, [&](auto word) { return select_by_windows<decltype(word)>(column, count, places, threads); });
        if (keys) {
            return std::move(*keys);
        }
    }
    HostArray sorted{count, column.type.bytes};
    sort_keys(column, count, sorted.data(), threads);
    std::vector<std::uint64_t> keys(places.size());
    std::ranges::transform(places, keys.begin(), [&](std::uint64_t place) { return sorted[place]; });
    return keys;
}

}  // namespace clsort
