// Searches for a block of queries at a time, step by step, so that their cache misses overlap.
#include <array>
#include <numeric>
#include <span>

#include "host/small_array.hpp"
#include "host/tags.hpp"
#include "jobs/on_host.hpp"
#include "jobs/search/search.hpp"

namespace clsort {
namespace {

/// Moves each place past those of the next `left` keys that are below its query.
template <class Word, class KeyAt>
void search_together(std::uint64_t left, std::span<const Word> queries, std::uint64_t* __restrict places,
                     KeyAt key_at) {
    for (; left > 0; left /= 2) {
        const std::uint64_t step = left - left / 2;
        for (std::size_t i = 0; i < queries.size(); ++i) {
            places[i] += step & (0 - static_cast<std::uint64_t>(key_at(places[i] + step - 1) < queries[i]));
        }
    }
}

/// The same in a table that fits the cache, where it is quicker to keep a few places in registers.
template <class Word>
void search_table(const Word* table, std::uint64_t size, std::span<const Word> queries, std::uint64_t* places) {
    constexpr std::size_t together = 8;
    const std::size_t whole = queries.size() / together * together;
    for (std::size_t first = 0; first < whole; first += together) {
        std::array<std::uint64_t, together> own;
        std::copy_n(places + first, together, own.begin());
        for (std::uint64_t left = size; left > 0; left /= 2) {
            const std::uint64_t step = left - left / 2;
            const Word* const ahead = table + step - 1;
            for (std::size_t i = 0; i < together; ++i) {
                own[i] += step & (0 - static_cast<std::uint64_t>(ahead[own[i]] < queries[first + i]));
            }
        }
        std::ranges::copy(own, places + first);
    }
    search_together(size, queries.subspan(whole), places + whole, [table](std::uint64_t at) { return table[at]; });
}

/// The same for so few keys that comparing each with a vector of queries is quicker.
template <class Word>
void count_lesser(std::span<const Word> keys, std::span<const Word> queries, std::uint64_t* places) {
    vectorised([=] {
        alignas(64) std::array<Word, block_keys> counts{};
        for (const Word key : keys) {
            for (std::size_t i = 0; i < queries.size(); ++i) {
                counts[i] += key < queries[i] ? 1 : 0;
            }
        }
        for (std::size_t i = 0; i < queries.size(); ++i) {
            places[i] += counts[i];
        }
    });
}

/// read(keys, index) gives a key or a query as a word that orders it.
template <class Reader, class Word = std::invoke_result_t<Reader, const std::byte*, std::uint64_t>>
class BlockSearch {
public:
    BlockSearch(const Request& request, const HostPointers& data, Reader read)
        : request_{request}, data_{data}, read_{read}, count_{request.count} {
        // A table spares reading the keys again and again, and stays in the cache where they would not.
        const std::uint64_t queries = search_in(request).queries;
        step_ = count_ <= light_grain && count_ <= 4 * queries ? 1 : 32;
        listed_ = step_ == 1 ? count_ : (count_ > light_grain && count_ <= 32 * queries ? count_ / 32 - 1 : 0);
        const auto list = [=, keys = data.keys, table = table_.make(listed_), size = listed_](std::uint64_t step) {
            for (std::uint64_t i = 0; i < size; ++i) {
                table[i] = read(keys, (i + 1) * step - 1);
            }
        };
        step_ == 1 ? vectorised([=] { list(1); }) : list(step_);
    }

    /// For up to `block_keys` queries, and where their places go.
    void search(const std::byte* given, std::size_t size, std::uint64_t* places) const {
        // The keys up to a query are those below the next word, if there is one.
        const Word beyond = search_in(request_).inclusive ? 1 : 0;
        alignas(64) std::array<Word, block_keys> words;
        const Extremes<Word> range = vectorised([=, read = read_, to = words.data()] {
            Extremes<Word> all;
            for (std::size_t i = 0; i < size; ++i) {
                const Word word = to[i] = read(given, i) + beyond;
                all.add({word, word});
            }
            return all;
        });
        count_below({words.data(), size}, range, places);
        for (std::size_t i = 0; range.least < beyond && i < size; ++i) {
            places[i] = words[i] == 0 ? count_ : places[i];
        }
    }

private:
    static constexpr std::uint64_t few_keys = 128 / sizeof(Word);

    void count_below(std::span<const Word> queries, Extremes<Word> range, std::uint64_t* places) const {
        const auto key_at = [read = read_, keys = data_.keys](std::uint64_t at) { return read(keys, at); };
        const auto listed_at = [table = table_.data()](std::uint64_t at) { return table[at]; };
        std::array<std::uint64_t, 2> edges{0, count_};
        if (queries.size() > 16 && count_ > few_keys) {
            // Queries that lie close together share their first steps.
            edges[1] = 0;
            search_together<Word>(count_, std::array{range.least, range.most}, edges.data(), key_at);
        }
        std::uint64_t left = edges[1] - std::min(edges[0], edges[1]);
        const bool by_sample = step_ > 1 && listed_ > 0 && left > count_ / 8;
        std::fill_n(places, queries.size(), by_sample ? 0 : edges[0]);
        if (step_ == 1) {
            left <= few_keys ? count_lesser<Word>({table_.data() + edges[0], left}, queries, places)
                             : search_table(table_.data(), left, queries, places);
            return;
        }
        if (by_sample) {
            search_together(listed_, queries, places, listed_at);
            std::for_each_n(places, queries.size(), [step = step_](std::uint64_t& place) { place *= step; });
            left = count_ - listed_ * step_;
        }
        search_together(left, queries, places, key_at);
    }

    const Request& request_;
    const HostPointers& data_;
    Reader read_;
    std::uint64_t count_;
    std::uint64_t step_, listed_;  ///< The table has this many keys, that far apart.
    SmallArray<Word, 64> table_;
};

template <class Reader>
void search_blocks(const Request& request, const HostPointers& data, Reader read) {
    const BlockSearch<Reader> searcher{request, data, read};
    const unsigned bytes = request.type.bytes;
    const std::uint64_t greatest_key = request.order().key(request.type.mask());
    // Many queries of one byte are mostly repeats.
    std::array<std::uint64_t, 256> of_byte;
    const bool looks_up = bytes == 1 && data.queries != nullptr && search_in(request).queries > of_byte.size();
    if (looks_up) {
        std::array<std::uint8_t, 256> all;
        std::iota(all.begin(), all.end(), 0);
        searcher.search(std::as_bytes(std::span{all}).data(), all.size(), of_byte.data());
    }
    const std::uint64_t grain = request.count > 256 && !looks_up ? light_grain / 4 : light_grain;
    parallel_ranges(search_in(request).queries, grain, [&](std::uint64_t first, std::uint64_t last) {
        alignas(64) std::array<std::uint64_t, block_keys> places;
        alignas(64) std::array<std::byte, 8 * block_keys> rising;
        for (; first < last; first += block_keys) {
            const std::size_t size = std::min<std::uint64_t>(last - first, block_keys);
            const bool are_starts = data.queries == nullptr;
            for (std::size_t i = 0; are_starts && i < size; ++i) {
                store_element(rising.data(), bytes, i, std::min(first + i, greatest_key));
            }
            const std::byte* const queries = are_starts ? rising.data() : data.queries + first * bytes;
            if (looks_up) {
                std::transform(queries, queries + size, places.begin(),
                               [&](std::byte query) { return of_byte[std::to_integer<std::size_t>(query)]; });
            } else {
                searcher.search(queries, size, places.data());
            }
            for (std::size_t i = 0; are_starts && i < size; ++i) {
                places[i] = first + i > greatest_key ? request.count : places[i];
            }
            Tags{nullptr, data.values, request.value_bytes}.write<std::uint64_t>(first, {places.data(), size});
        }
    });
}

/// Reads the keys with no branch on any, but for blocks of equal ones. The starts go in blocks that stay in the cache.
template <class Stored>
void walk_starts(const Request& request, const HostPointers& data) {
    const std::uint64_t zero = request.order().flip();
    const auto code_at = [=, keys = data.keys](std::uint64_t at) {
        return load_element(keys, sizeof(Stored), at) ^ zero;
    };
    const std::uint64_t queries = search_in(request).queries;
    const std::uint64_t grain = request.count + queries > 2 * light_grain ? light_grain / 8 : queries;
    parallel_ranges(queries, grain, [&](std::uint64_t first, std::uint64_t last) {
        std::array<std::uint64_t, 2049> starts;
        for (; first < last; first += starts.size() - 1) {
            const std::uint64_t size = std::min<std::uint64_t>(last - first, starts.size() - 1);
            std::array<std::uint64_t, 2> edges{};
            search_together<std::uint64_t>(request.count, std::array{first + zero, first + size + zero}, edges.data(),
                                           code_at);
            // Each key notes that the next start is after it.
            std::fill_n(starts.begin(), size, edges[0]);
            const auto slot_at = [=, least = static_cast<std::uint32_t>(zero + first)](std::uint64_t at) {
                return std::min(static_cast<std::uint32_t>(code_at(at)) - least, static_cast<std::uint32_t>(size - 1)) +
                       1;
            };
            for (std::uint64_t begin = edges[0]; begin < edges[1]; begin += block_keys) {
                const std::size_t taken = std::min<std::uint64_t>(edges[1] - begin, block_keys);
                if (slot_at(begin) == slot_at(begin + taken - 1)) {
                    starts[slot_at(begin)] = begin + taken;
                    continue;
                }
                std::array<std::uint32_t, block_keys> slots;
                vectorised([=, to = slots.data()] {
                    for (std::size_t i = 0; i < taken; ++i) {
                        to[i] = slot_at(begin + i);
                    }
                });
#pragma GCC unroll 4
                for (std::size_t i = 0; i < taken; ++i) {
                    starts[slots[i]] = begin + i + 1;
                }
            }
            for (std::uint64_t i = 0, start = 0; i < size; ++i) {
                starts[i] = start = std::max(start, starts[i]);
            }
            Tags{nullptr, data.values, request.value_bytes}.write<std::uint64_t>(first, {starts.data(), size});
        }
    });
}

}  // namespace

void search_on_host(const Request& request, const HostPointers& data) {
    if (request.is<job::Starts>() && request.count <= 16 * search_in(request).queries) {
        with_unsigned(request.type.bytes, [&](auto stored) { walk_starts<decltype(stored)>(request, data); });
    } else {
        with_key_reader(keys_of(request, data), [&](auto read) { search_blocks(request, data, read); });
    }
}

}  // namespace clsort
