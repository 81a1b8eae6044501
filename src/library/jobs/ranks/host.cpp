#include "jobs/ranks/host.hpp"

#include <bit>

#include "host/selection.hpp"
#include "host/small_array.hpp"
#include "host/word_sort.hpp"
#include "jobs/on_host.hpp"

namespace clsort {
namespace {

/// Finds the keys at the ranks of the segments that one thread is given.
class RankFinder {
public:
    RankFinder(const Request& request, const HostPointers& data)
        : request_{request},
          data_{data},
          keys_{keys_of(request, data)},
          each_{request.own<job::Ranks>().count},
          places_{each_},
          codes_{each_} {}

    void operator()(const RowBatch& batch) {
        const std::uint64_t* const places = places_among(batch.length);
        with_word(keys_.type, [&](auto word) {
            using Word = decltype(word);
            alignas(64) std::array<Word, batch_words> codes;
            keys_.read_codes(batch.begin, batch.count(), codes.data());
            sort_word_rows(codes.data(), batch.length, batch.rows,
                           {places, std::is_sorted(places, places + each_) ? each_ : 0});
            alignas(64) Block<Word> found;
            std::uint64_t written = batch.segment * each_;
            std::size_t held = 0;
            const auto flush = [&] {
                keys_.write_keys(found.data(), held, data_.out_keys + written * keys_.type.bytes);
                written += std::exchange(held, 0);
            };
            for (std::size_t row = 0; row < batch.count(); row += batch.length) {
                for (std::uint64_t i = 0; i < each_; ++i) {
                    found[held++] = codes[row + places[i]];
                    held == block_keys ? flush() : void();
                }
            }
            flush();
        });
        blank_missing(batch.segment, batch.rows, batch.length);
    }

    void operator()(std::uint64_t segment, std::uint64_t begin, std::uint64_t count, unsigned threads) {
        find_codes_at(keys_.from(begin), count, {places_among(count), each_}, codes_.data(), threads);
        for (std::uint64_t i = 0; i < each_; ++i) {
            store_element(data_.out_keys, keys_.type.bytes, segment * each_ + i, keys_.order().key(codes_.data()[i]));
        }
        blank_missing(segment, 1, count);
    }

private:
    [[nodiscard]] std::optional<std::uint64_t> place_of(std::uint64_t which, std::uint64_t count) const {
        return rank_in(request_, load_element(data_.queries, sizeof which, which), count);
    }

    const std::uint64_t* places_among(std::uint64_t count) {
        any_missing_ = false;
        for (std::uint64_t i = 0; i < each_; ++i) {
            const auto place = place_of(i, count);
            places_.data()[i] = place.value_or(0);
            any_missing_ |= !place;
        }
        return places_.data();
    }

    /// A trial's segments may be too short for a rank, whose result is then zero on a device.
    void blank_missing(std::uint64_t segment, std::uint64_t rows, std::uint64_t count) const {
        for (std::uint64_t i = 0; any_missing_ && i < rows * each_; ++i) {
            if (!place_of(i % each_, count)) {
                store_element(data_.out_keys, keys_.type.bytes, segment * each_ + i, 0);
            }
        }
    }

    const Request& request_;
    const HostPointers& data_;
    KeyColumn keys_;
    std::uint64_t each_;
    SmallArray<std::uint64_t, 16> places_, codes_;
    bool any_missing_ = false;
};

}  // namespace

std::optional<std::uint64_t> rank_in(const Request& request, std::uint64_t wanted, std::uint64_t size) {
    if (!request.own<job::Ranks>().quantiles) {
        return wanted < size ? std::optional{wanted} : std::nullopt;
    }
    const auto quantile = std::bit_cast<double>(wanted);
    if (size > 0 && quantile >= 0 && quantile <= 1) {
        return static_cast<std::uint64_t>(quantile * static_cast<double>(size - 1));
    }
    return std::nullopt;
}

void ranks_on_host(const Request& request, const HostPointers& data) {
    const auto& ranks = request.own<job::Ranks>();
    if (!ranks.quantiles && (request.has_offsets() || request.count == 0)) {
        // No visit reaches a segment without keys.
        std::fill_n(data.out_keys, request.segment_count() * ranks.count * request.type.bytes, std::byte{});
    }
    if (ranks.count > 0) {
        share_segments(request, data, selection_grain(request), [&] { return RankFinder{request, data}; });
    }
}

}  // namespace clsort
